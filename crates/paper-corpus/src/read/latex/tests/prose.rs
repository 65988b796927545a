use super::assert_bodies;

#[test]
fn blanks_and_comments_are_as_in_tex() {
    assert_bodies(&[
        ("a\nb\n\nc\\par d", "a b | c | d"),
        ("sn%\n   ail", "snail"),
        ("a % note\n% more\nb", "a b"),
        ("a % note\n\nb", "a | b"),
        ("5\\% of\\\\% note\nall", "5% of all"),
        ("\\LaTeX is \\LaTeX{} is \\LaTeX\\ is", "LaTeXis LaTeX is LaTeX is"),
        ("a\\\\[2pt] b\\\\ [see] c", "a b [see] c"),
        ("e.g.\\@ this", "e.g. this"),
        ("``a'' -- b---c~d", "“a” – b—c d"),
    ]);
}

#[test]
fn accents_become_unicode() {
    assert_bodies(&[
        (r#"\'e \"{\i} \c c \v{S} {\o} \ss{} \H o \k{a} \'\i"#, "é ï ç Š ø ß ő ą í"),
        (r"Nguy\~{\^e}n \u{g} \.{I} \~{}", "Nguyễn ğ İ ~"),
        (r#"\char`\% \char"41 \symbol{66}"#, "%AB"),
    ]);
}

#[test]
fn verbatim_text_hides_no_syntax() {
    assert_bodies(&[
        (r"a \verb|%${| b \lstinline[x]{f{}$} c \mintinline{c}|%| d", "a %${ b f{}$ c % d"),
        ("a\\begin{verbatim}\n% $ { \\section{X}\\end{document}\\end{verbatim} b", "a b"),
        (r"\lstnewenvironment{py}[1][]{}{}a \begin{py}$\end{py} b", "a b"),
        (r"\newenvironment{hid}{\comment}{\endcomment}a \begin{hid}${\end{hid} b", "a b"),
        (r"\newmintinline[py]{python}{}a \py|$| \path{b_%}", "a $ b_%"),
        (r"\includecomment{kept}a \begin{kept}b\end{kept} c", "a b c"),
        (r"\MakeShortVerb{\|}a |$%| b $|x|$", "a $% b <math>"),
        (
            r"see \url{http://example.org/a%20b_c#d} and \href{http://example.org/%7E}{this}.",
            "see <url> and this.",
        ),
        (r"a\footnote{\url{http://example.org/%7E} \verb|}|} b", "a b"),
        ("a \\ExplSyntaxOn \\cs_new:Npn $ \\ExplSyntaxOff b", "a b"),
    ]);
}

#[test]
fn inline_maths_is_a_placeholder_and_displays_are_dropped() {
    assert_bodies(&[
        (r"a $x$, \(y\) \ensuremath{z} \begin{math}w\end{math} b", "a <math>, <math> <math> <math> b"),
        (r"a $x \text{ if $y$ holds}$ b \$5", "a <math> b $5"),
        (r"$a$$b$ c $$d$$ e \[f\] g", "<math><math> c e g"),
        (r"a \begin{align*}x \\ [0,1) \end{align*} b [c] d", "a b [c] d"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}a \be x \ee b", "a b"),
        (r"\newenvironment{eq}{\equation}{\endequation}a \begin{eq}x\end{eq} b", "a b"),
        (r"\def\R{\ifmmode R\else$R$\fi}a \R{} b $\R$ c", "a <math> b <math> c"),
        (r"a \code{$HOME} b", "a <math> b"),
        (r"\def\){\right)}a $\left(x\)$ b", "a <math> b"),
        (r"a \begin{subequations}\begin{gather}x\end{gather}\end{subequations} b", "a b"),
    ]);
}

#[test]
fn citations_and_references_are_placeholders() {
    assert_bodies(&[
        (r"\citet*{a} say\citep[see][p.~4]{b,c} \parencites[1]{d}[2]{e}.", "<cite> say <cite> <cite>."),
        (r"Fig.~\ref{f}, Eq.~\eqref{e}", "Fig. <ref>, Eq. <ref>"),
        (r"\autoref{fig:a}, \cref{tab:b}, \Cref{intro}", "Figure <ref>, Table <ref>, Section <ref>"),
        (r"\renewcommand{\cite}[1]{[#1]}a \cite{key}", "a <cite>"),
        (r"a \citeauthoryear{key} \myref{sec:b}", "a <cite> Section <ref>"),
    ]);
}

#[test]
fn layout_prints_nothing() {
    assert_bodies(&[
        (r"a \vspace*{-2mm}\hspace{1em}b \vskip 0.3in plus 1fil c", "a b c"),
        (r"\looseness=-1 In all \parindent0pt \unknown=3 cases \kern-.5em so", "In all cases so"),
        (r"\textcolor[rgb]{1,0,0}{a} {\color{red}b} \scalebox{.9}{c} \hbox to 3cm{d}", "a b c d"),
        (r"a\label{x}\index{y}\footnote{z}\todo[inline]{w} b \unknown[k=v]{c}", "a b c"),
        (r"\begin{itemize}[nosep]\item a \item[(i)] b\end{itemize} c", "a | b | c"),
        (r"\begin{minipage}[t]{.5\linewidth}a\end{minipage}", "a"),
        (r"\begin{theorem}[Name]a\end{theorem}", "a"),
        (r"\begin{description}\item[Speed:] a {\tt [CLS]}\end{description}", "Speed: a [CLS]"),
        (r"\setbox0=\hbox{a}\advance\leftskip by 1cm b", "b"),
        (r"\newtheorem{acknowledgement}{Thanks}a \begin{acknowledgement}b\end{acknowledgement}", "a"),
        (r"\IEEEPARstart{T}{he} \SI{5}{\kilo\metre}", "The 5 km"),
        (
            r"\newacronym{n}{NN}{neural net}\gls{n}, \glspl{n}, \acrlong{n}, \ac{GPU}",
            "NN, NNs, neural net, GPU",
        ),
    ]);
}

#[test]
fn figures_and_tables_are_dropped() {
    assert_bodies(&[
        ("a \\begin{figure*}[t]$x\\caption{b}\n\nc\\end{figure*} d", "a d"),
        (r"a \begin{wraptable}{r}{5cm}b\end{wraptable} \begin{tabular}{l}c\end{tabular} d", "a d"),
        (r"a \captionof{figure}{b}\includegraphics[width=1cm]{c} d", "a d"),
        (r"\newcommand{\fig}[1]{\begin{figure}#1\end{figure}}a \fig{b} c", "a c"),
        (r"\newfloat{prompt}{t}{lop}a \begin{prompt}b\end{prompt} c", "a c"),
        (r"a \begin{table}\paragraph{b}} c\end{table} d", "a d"),
        (r"a \begin{minipage}{5cm}(b) panel\captionof{figure}{c}\end{minipage} d", "a | d"),
    ]);
}

#[test]
fn macros_expand() {
    assert_bodies(&[
        (r"\newcommand*\p[2][a]{#1-#2}\p{b} \p[c]d", "a-b c-d"),
        (r"\def\p(#1,#2){#2#1}\p(a,{b,}) \def\q#1\stop{[#1]}\q x\stopping y\stop", "b,a [xy]"),
        (r"\def\a{x}\let\b\a\def\a{y}\a\b", "yx"),
        (r"\def\a{x}\edef\b{\a z}\def\a{y}\b", "xz"),
        (r"\def\a{x}{\def\a{y}\a}\a{\gdef\a{z}}\a", "yxz"),
        (r"\def\a#1{\def\b##1{#1##1}}\a x\b y", "xy"),
        (r"\def\a#1{\rm#1}\def\b#1{#1 z}\a{x} \b\LaTeX", "x LaTeX z"),
        (r"\def\a{x}\providecommand\a{y}\providecommand\b{z}\a\b", "xz"),
        (r"\def\n{Net\xspace}\n is \n, \n's (\n) \textbf{\n} ok", "Net is Net, Net's (Net) Net ok"),
        (r"\expandafter\def\csname a-1\endcsname{x}\csname a-1\endcsname y", "xy"),
        (
            r"\NewDocumentCommand\p{s O{a} o m}{\IfBooleanT{#1}{*}#2\IfValueT{#3}{#3}#4}\p{b} \p*[c][d]{e}",
            "ab *cde",
        ),
        (r"\def\p{\@ifstar{s}{n}}\p* \p", "s n"),
        (r"\newenvironment{e}[1]{(#1}{)}\begin{e}{a}b\end{e}", "(ab)"),
        (r"\NewEnviron{no}{}\NewEnviron{yes}{(\BODY)}\begin{no}a\end{no}\begin{yes}b\end{yes}", "(b)"),
        ("\\newcommand{\\a}[1]{% takes #1, just #1\nx}\\a{y\nz}", "x"),
        (r"\renewcommand{\v}[1]{#1!}\v a", "a!"),
        (r"\def\a{x}\expandafter\def\expandafter\a\expandafter{\a y}\a", "xy"),
        (r"\renewcommand\small{\@setfontsize\small{9}{11}}\small a", "a"),
        (r"\newcommand{\Title}{a}\newcommand{\keyword}[1]{#1}\Title\keyword{b}", "ab"),
        (r"\newcommand{\name}{Net}\newcommand{\comment}[1]{}\name\comment{no}", "Net"),
    ]);
}

#[test]
fn conditionals_choose_a_branch() {
    assert_bodies(&[
        (r"\iftrue a\else b\fi\iffalse c\else d\fi", "ad"),
        ("\\iffalse $a \\iff b$ \\ifpdf x\\fi % \\fi\n\\ifthenelse{}{}{} \\ifforeign\\fi y\\fi z", "z"),
        (r"\newif\ifa\ifa x\fi\atrue\ifa y\fi\unless\ifa z\fi", "y"),
        (r"\def\blind{1}\if1\blind a\fi\if0\blind b\fi\if0 c\fi", "a"),
        (r"\def\a{}\ifdefined\a x\fi\ifdefined\b y\fi\ifx\b\undefined z\fi\ifx\a\empty w\fi", "xzw"),
        (r"\def\v{2}\ifnum\v>1 a\else b\fi\ifcase\v c\or d\or e\else f\fi\ifodd\v g\fi", "ae"),
        (r"\newcount\n\n=3 \ifnum\n=3 a\fi\setcounter{c}{4}\ifnum\value{c}<4 b\fi", "a"),
        (r"\newtoggle{t-1}\iftoggle{t-1}{a}{b}\toggletrue{t-1}\iftoggle{t-1}{c}{d}", "bc"),
        (
            r"\newboolean{b}\setboolean{b}{true}\ifthenelse{\boolean{b}\AND\NOT\equal{x}{y}}{a}{b}\ifb c\fi",
            "ac",
        ),
        (r"\def\v{x}\ifthenelse{\equal{\v}{x}}{a}{b}\ifthenelse{1>2 \OR \isundefined{\v}}{c}{d}", "ad"),
        (r"\@ifundefined{u}{a}{b}\ifdef{\section}{c}{d}\ifstrempty{}{e}{f}", "ace"),
        (r"\ifforeign a\else b\fi\ifother {c}\else d\fi", "bd"),
        (r"\ifdefined\preprint a\fi\def\preprint{}\ifdefined\preprint b\fi", "b"),
        (r"\let\hide\iffalse a\hide b\fi c\def\off{\iffalse}\off d\fi", "ac"),
        (r"a\else b\fi c", "abc"),
        (r"\def\e#1{\if\relax\detokenize{#1}\relax a\else b\fi}\e{}\e{xy}", "ab"),
    ]);
}
