use super::{assert_bodies, document, flat, read};
use crate::read::latex::looks_like_latex;

#[test]
fn headings_have_levels() {
    assert_bodies(&[
        (r"\section[s]{A}a\subsection*{B}b\paragraph{C.}c", "# A | a | ## B | b | #### C. | c"),
        (r"\title{T}\chapter{A}\section{B}\chapter{C}", "# A | ## B | # C"),
        (r"\subsection*{A}a", "# A | a"),
        (r"\def\head{\@startsection{section}{1}{0pt}{1ex}{1ex}{\bf}}\head{A}", "# A"),
        (r"\emph{Introduction.}---a\acknowledgments b", "# Introduction | a | # Acknowledgements | b"),
        (r"\textbf{Code:} a\section{B}", "Code: a | # B"),
        (r"\title{T}\maketitle{\large Big} words", "Big words"),
        (r"\def\section{\@startsection{section}{1}}\section{A\label{x}\footnote{y}}", "# A"),
        (
            r"\emph{Introduction.}---a\par\textbf{Summary:} b\par\emph{We} end",
            "# Introduction | a | # Summary | b | We end",
        ),
    ]);
}

#[test]
fn the_body_ends_at_an_appendix_a_bibliography_or_a_second_title() {
    assert_bodies(&[
        (r"\section{A}\appendix b", "# A | APPENDIX | b"),
        (r"\section{A}\bibliography{x}\section{Methods}b", "# A | # Methods | b"),
        (r"\section{A}\bibliography{x}\appendix\section{Methods}", "# A | APPENDIX | APPENDIX | # Methods"),
        (r"\section{A}\begin{appendices}b\end{appendices}", "# A | APPENDIX | b"),
        (r"\section{A}\begin{thebibliography}{9}\bibitem{x} b\end{thebibliography}", "# A | APPENDIX"),
        (r"\title{T}\maketitle\section{A}\title{U}\maketitle b", "# A | APPENDIX | b"),
        (r"\section{A}a\begin{acks}b\end{acks}\acks{c}", "# A | a | # Acknowledgements | c"),
    ]);
}

#[test]
fn a_supplement_without_a_command_starts_only_after_the_conclusion() {
    assert_bodies(&[
        (
            r"\section{Conclusion}\begin{center}\textbf{Supplementary Material}\end{center}b",
            "# Conclusion | APPENDIX | b",
        ),
        (r"\section{Conclusion}\setcounter{section}{0}\section{B}", "# Conclusion | APPENDIX | # B"),
        (r"\section{Conclusion}\part{Proofs}\section{B}", "# Conclusion | APPENDIX | # B"),
        (r"\section{Conclusion}Appendix B has more.", "# Conclusion | Appendix B has more."),
        (r"\section{A}\part{Two}\setcounter{section}{0}\textbf{Appendix}", "# A | Appendix"),
        (r"\section{A}\ifSubfilesClassLoaded{\bibliography{x}}{}b", "# A | b"),
    ]);
}

#[test]
fn classes_and_packages_have_their_own_headings_and_floats() {
    assert_bodies(&[
        (r"\firstsection{A}a\conclusions b", "# A | a | # Conclusions | b"),
        (r"\introduction a\subsection{\discintname}", "# Introduction | a | ## Disclosure of Interests"),
        (r"a \subfloat[x][x]{x}\subcaptionbox{x}{x}\ctable[x]{l}{}{x}\tbl{x}{x}\tablefootnote{x}b", "a b"),
        (r"\begin{remark}{Kept.}\end{remark}", "Kept."),
        (r"a \rowcolors{2}{x}{x}\floatname{x}{x}\lstdefinestyle{x}{x}\algsetup{x}b", "a b"),
        (r"a\begin{figurehere}x\end{figurehere}\begin{python}$\end{python}b", "a b"),
        (r"a\begin{Acknowledgments}x\end{Acknowledgments}\acknow{x}b", "a b"),
    ]);
}

#[test]
fn titles_are_plain_text() {
    for (source, title) in [
        (r"\title{\n: A\\ B\thanks{c}}\def\n{Net}", "Net: A B"),
        (r"\title[s]{$k$-Means and $\beta$-VAE$^\dagger$}", "k-Means and β-VAE"),
        (r"\title{\includegraphics[height=1em]{logo} \texorpdfstring{A}{B}}", "A"),
        (r"\title{\emoji{snail} A\tnoteref{t1}\thanksref{t2}\\ \url{https://example.org}}", "A"),
        (r"\title{Old}\title{New}", "New"),
        (r"\title[mode = title]{A}\title[mode=sub]{B}", "A"),
        (r"\title{\begin{tabular}{c}A\\B\end{tabular}}", "A B"),
    ] {
        assert_eq!(read(&format!("{source}{}", document(r"\maketitle"))).title, title, "{source}");
    }
}

#[test]
fn a_title_page_made_by_hand_is_read() {
    let outline = read(&document(
        r"\begin{center}{\Large\bf Counting\\ Snails}\\[1ex] Ada Example$^1$, Bo Sample$^2$\\ $^1$Example University\end{center}
        \begin{center}\textbf{Abstract}\end{center} We count. \section{A}",
    ));
    assert_eq!(outline.title, "Counting Snails");
    assert_eq!(outline.authors, ["Ada Example", "Bo Sample"]);
    assert_eq!(flat(&outline), "# Abstract | We count. | # A");
}

#[test]
fn abstracts_come_in_several_forms() {
    for source in [
        document(r"\begin{abstract}We count.\keywords{a}\end{abstract}\section{A}"),
        document("\\begin{abstract}We count.\n\n\\textbf{Keywords:} a\\end{abstract}\\section{A}"),
        document(r"\begin{abstract}\section*{Aim}We count.\end{abstract}\section{A}"),
        document(r"\begin{abstract}We count.\\ \textbf{Keywords:} a\end{abstract}\section{A}"),
        document(r"\abstract We count.\section{A}"),
        document(r"\abstract{We count.}\section{A}\begin{abstract}Nous comptons.\end{abstract}"),
        format!(r"\abstract{{We \x.}}\def\x{{count}}{}", document(r"\section{A}")),
        format!(
            r"\renewenvironment{{abstract}}{{Head}}{{}}{}",
            document(r"\begin{abstract}We count.\end{abstract}\section{A}")
        ),
    ] {
        let outline = read(&source);
        assert_eq!(outline.abstract_paragraphs, ["We count."], "{source}");
        assert_eq!(flat(&outline), "# A", "{source}");
    }
}

#[test]
fn an_abstract_may_start_with_a_word_like_its_label() {
    for start in [r"\emph{Abstract interpretation}", "Abstraction", r"\textbf{MSCNet}"] {
        let outline = read(&document(&format!(r"\begin{{abstract}}{start} works.\end{{abstract}}")));
        assert_eq!(outline.abstract_paragraphs, [flat(&read(&document(&format!("{start} works."))))]);
    }
}

#[test]
fn what_is_left_open_costs_a_warning_and_little_text() {
    for (source, body, warning) in [
        ("a $b\n\nc", "a <math> | c", "main.tex:3: a `$` is never closed"),
        ("a \\begin{figure}b\\section{C}d", "a | # C | d", "\\begin{figure} is never closed"),
        ("a \\label{b\n\nc", "a | c", "a `{` is never closed"),
        ("a \\iffalse b", "a", "a conditional has no \\fi"),
        ("a \\begin{verbatim}b", "a", "\\begin{verbatim} is never closed"),
    ] {
        let outline = read(&document(source));
        assert_eq!(flat(&outline), body);
        assert!(outline.warnings[0].contains(warning), "{:?}", outline.warnings);
    }
}

#[test]
fn latex_is_told_from_text_that_mentions_it() {
    assert!(looks_like_latex("% note\n  \\section{A}"));
    assert!(!looks_like_latex("Use \\section{A} for a heading."));
    assert!(!looks_like_latex("# Notes\n```\n\\section{A}\n```"));
}
