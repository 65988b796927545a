//! Commands by what they do. Signatures are those of `Input::skip_arguments`.

use crate::read::latex::authors::mark;
use crate::read::latex::meaning::Action::{self, *};
use crate::read::latex::meaning::{self, Definer, Inclusion, Kind, Question, ReferenceStyle, Replace, Test};

/// Structure and syntax, which no paper can redefine.
pub(super) const LOCKED: &[(Action, &str)] = &[
    (Relax, "relax endcsname"),
    (Begin, "begin"),
    (End, "end"),
    (Leave, "leave@environment"),
    (OpenGroup, "bgroup begingroup"),
    (CloseGroup, "egroup endgroup"),
    (OpenMath { display: true }, "open@display"),
    (CloseMath, "close@display"),
    (Size { large: true }, "large Large LARGE huge Huge"),
    (Size { large: false }, "normalsize small footnotesize scriptsize tiny"),
    (EnsureMath, "ensuremath"),
    (LineBreak, "\\ newline tabularnewline cr"),
    (Paragraph(""), "par"),
    (Item, "item"),
    (Xspace, "xspace"),
    (Heading(1), "chapter addchap"),
    (Heading(2), "section addsec"),
    (Heading(3), "subsection"),
    (Heading(4), "subsubsection"),
    (Heading(5), "paragraph"),
    (Heading(6), "subparagraph"),
    (Appendix, "appendix appendices appendixpage appendixstart beginappendix beginsupplement maketitlesupplementary"),
    (BibliographyFiles, "addbibresource addglobalbib"),
    (Bibliography("o"), "printbibliography putbib"),
    (Front(meaning::Front::Title), "title icmltitle aistatstitle mlsystitle sysmltitle"),
    (
        Front(meaning::Front::Author),
        "author aistatsauthor coltauthor altauthor midlauthor",
    ),
    (Front(meaning::Front::And), "and And AND linebreakand alignauthor newauthor"),
    (Front(meaning::Front::Abstract), "abstract"),
    (Front(meaning::Front::MakeTitle), "maketitle"),
    (
        Front(meaning::Front::Affiliation),
        "affiliation affil affaddr address institute altaffiliation IEEEauthorblockA authorblockA",
    ),
    (Superscript, "textsuperscript IEEEauthorrefmark authorrefmark altaffilmark"),
    (
        Citation { repeats: false },
        "cite citep citet citealp citealt citeauthor citeyear citeyearpar citenum Cite Citep Citet Citealp Citealt
        Citeauthor citetalias citepalias citefullauthor newcite shortcite namecite citeA citeN citeNP citeANP
        shortciteA shortciteN yrcite citeasnoun onlinecite parencite Parencite textcite Textcite autocite
        Autocite footcite footfullcite fullcite smartcite supercite citetitle bibentry",
    ),
    (Citation { repeats: true }, "cites Cites parencites Parencites textcites Textcites autocites footcites"),
    (Reference(ReferenceStyle::Bare), "ref pageref subref labelcref vpageref nameref"),
    (Reference(ReferenceStyle::Named), "autoref Autoref cref Cref vref Vref"),
    (Link, "url nolinkurl"),
    (LinkedText, "href"),
    (TextOption, "twocolumn"),
    (Layout(mark::NOTE, "om"), "thanks Thanks"),
    (Layout(mark::NOTE, "o"), "footnotemark authornotemark samethanks equalcontrib"),
    (Verbatim("s"), "verb"),
    (Verbatim("so"), "lstinline Verb"),
    (Verbatim("om"), "mintinline"),
    (ShortVerbatim(true), "MakeShortVerb DefineShortVerb lstMakeShortInline"),
    (ShortVerbatim(false), "DeleteShortVerb UndefineShortVerb lstDeleteShortInline"),
    (SkipTo("\\ExplSyntaxOff"), "ExplSyntaxOn"),
    (Skip("om"), "label keywords date"),
    (Layout(mark::GAP, "som"), "includegraphics"),
    (Layout(mark::NAMES, ""), "names@follow"),
    (Restart, "restart@sections"),
    (Caption("som"), "caption subcaption"),
    (Caption("smom"), "captionof"),
    (Skip("m"), "printAffiliationsAndNotice icmlkeywords icmltitlerunning nocite bibliographystyle"),
    (Skip("mm"), "icmlaffiliation icmlcorrespondingauthor icmlsetsymbol"),
    (Skip(""), "protect makeatletter makeatother long outer protected iff"),
];

/// Definitions, conditionals and includes, which no paper can redefine.
pub(super) const DEFINING: &[(Action, &str)] = &[
    (Define(Definer::Def { global: false, expand: false }), "def"),
    (Define(Definer::Def { global: true, expand: false }), "gdef"),
    (Define(Definer::Def { global: false, expand: true }), "edef protected@edef"),
    (Define(Definer::Def { global: true, expand: true }), "xdef protected@xdef"),
    (Define(Definer::Let), "let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy"),
    (Define(Definer::Command(Replace::New)), "newcommand newcommandx newrobustcmd"),
    (Define(Definer::Command(Replace::Renew)), "renewcommand renewrobustcmd DeclareRobustCommand"),
    (Define(Definer::Command(Replace::Provide)), "providecommand providerobustcmd"),
    (Define(Definer::DocumentCommand(Replace::New)), "NewDocumentCommand NewExpandableDocumentCommand"),
    (
        Define(Definer::DocumentCommand(Replace::Renew)),
        "RenewDocumentCommand DeclareDocumentCommand DeclareExpandableDocumentCommand",
    ),
    (Define(Definer::DocumentCommand(Replace::Provide)), "ProvideDocumentCommand"),
    (Define(Definer::Environment), "newenvironment renewenvironment provideenvironment"),
    (
        Define(Definer::DocumentEnvironment),
        "NewDocumentEnvironment RenewDocumentEnvironment DeclareDocumentEnvironment",
    ),
    (Define(Definer::Environ), "NewEnviron RenewEnviron"),
    (Define(Definer::EnvironmentKind(Kind::Raw, "")), "excludecomment excludeversion"),
    (Define(Definer::EnvironmentKind(Kind::Raw, "oomm")), "lstnewenvironment DefineVerbatimEnvironment"),
    (Define(Definer::EnvironmentKind(Kind::Raw, "oom")), "newtcblisting"),
    (Define(Definer::EnvironmentKind(Kind::Inline(""), "")), "includecomment includeversion"),
    (Define(Definer::EnvironmentKind(Kind::Inline(""), "mm")), "specialcomment"),
    (Define(Definer::EnvironmentKind(Kind::Hidden, "ggo")), "newfloat DeclareFloatingEnvironment"),
    (Define(Definer::EnvironmentKind(Kind::Block("o"), "omo")), "new@theorem"),
    (Define(Definer::Register), "newcount newdimen newskip newlength"),
    (Global, "global"),
    (ExpandAfter, "expandafter"),
    (NoExpand, "noexpand"),
    (CsName, "csname"),
    (If(Test::Constant(true)), "iftrue"),
    (If(Test::Constant(false)), "iffalse ifvmode ifinner"),
    (If(Test::Characters), "if ifcat"),
    (If(Test::Meanings), "ifx"),
    (If(Test::Numbers), "ifnum ifdim"),
    (If(Test::Odd), "ifodd ifvoid ifhbox ifvbox ifeof"),
    (If(Test::Case), "ifcase"),
    (If(Test::Defined), "ifdefined"),
    (If(Test::NameDefined), "ifcsname"),
    (If(Test::InMath), "ifmmode"),
    (Unless, "unless"),
    (Else, "else"),
    (Or, "or"),
    (Fi, "fi"),
    (Choose(Question::Flag), "choose@flag"),
    (Choose(Question::IfThen), "ifthenelse ifboolexpr"),
    (Choose(Question::Defined), "ifdef ifcsdef"),
    (Choose(Question::Empty), "ifstrempty ifblank ifdefempty ifdefvoid @ifmtarg IfBlankTF"),
    (Choose(Question::EqualText), "ifstrequal"),
    (Choose(Question::NextCharacter), "@ifnextchar kernel@ifnextchar"),
    (Choose(Question::FileExists), "IfFileExists"),
    (Include(Inclusion::Input), "input @input @@input expandableinput"),
    (Include(Inclusion::Include), "include"),
    (Include(Inclusion::IncludeOnly), "includeonly"),
    (Include(Inclusion::Subfile), "subfile subfileinclude"),
    (Include(Inclusion::Package), "usepackage RequirePackage"),
    (Include(Inclusion::Class), "documentclass documentstyle"),
    (Include(Inclusion::EndInput), "endinput"),
];

/// Commands whose names an author may use for something else.
pub(super) const OPEN: &[(Action, &str)] = &[
    (Include(Inclusion::Import { relative: false }), "import inputfrom includefrom"),
    (Include(Inclusion::Import { relative: true }), "subimport subinputfrom subincludefrom"),
    (If(Test::Constant(true)), "ifpdf ifpdftex ifPDFTeX ifhmode"),
    (Fi, "repeat"),
    (OpenMath { display: false }, "("),
    (OpenMath { display: true }, "["),
    (CloseMath, ") ]"),
    (Front(meaning::Front::Title), "Title TITLE articletitle SetTitle"),
    (Front(meaning::Front::Author), "Author AUTHOR authors authorsnames SetAuthors"),
    (Front(meaning::Front::Abstract), "Abstract ABSTRACT abstracts"),
    (Front(meaning::Front::Name), "name"),
    (Layout(mark::NOTE, "om"), "footnote footnotetext @footnotetext endnote sidenote tablefootnote"),
    (Front(meaning::Front::Affiliation), "email Email institution ead homepage mailto"),
    (Front(meaning::Front::Affiliations), "affiliations emails addr"),
    (Layout(mark::NOTE, "om"), "thanksref corref fnref tnoteref emoji twemoji faIcon"),
    (Layout(mark::GAP, "oo"), "makebox"),
    (Layout(mark::AND, "ooom"), "parbox"),
    (Superscript, "inst orcidID authormark affmark affilnum"),
    (Reference(ReferenceStyle::Bare), "eqref"),
    (Link, "doi"),
    (Verbatim("om"), "mint"),
    (Heading(2), "bmsection"),
    (Heading(3), "bmhead bmsubsection"),
    (Term, "newglossaryentry DeclareAcronym"),
    // The statements and the fields that journals' classes take as an argument.
    (
        Skip("om"),
        "supplementary sampleavailability appendixtitles reftitle externalbibliography simplesumm featuredapplication
        AuthorNames TitleCitation AuthorCitation corres firstnote secondnote authorsaffiliations leftheader
        significancestatement leadauthor authordeclaration equalauthors dataavail templatetype dates firstpage
        codeavailability codedataavailability authorcontribution competinginterests disclaimer copyrightstatement
        videosupplement correspondence correspondance corresp corrauth extraAuth boxedtext fundinginfo presentaddress
        presentadd contrib jnlcitation submitto articletype tfootnote dataccess aucontribute Plainauthor Plaintitle
        Plainkeywords Shorttitle backsection figsupp figdata tabledata",
    ),
    (Emphasis { bold: true, switch: false }, "textbf"),
    (Emphasis { bold: true, switch: true }, "bf bfseries"),
    (Emphasis { bold: false, switch: false }, "emph textit textsc textsl underline"),
    (Emphasis { bold: false, switch: true }, "em it itshape sc scshape sl"),
    (Space, ", ; : > space nobreakspace thinspace"),
    (Gap(""), "quad qquad hfill hfil enskip enspace"),
    (Gap("sm"), "hspace"),
    (Glue, "hskip"),
    (LineBreak, "linebreak break titlebreak"),
    (Paragraph(""), "medskip bigskip smallskip newpage clearpage cleardoublepage onecolumn tableofcontents"),
    (Quantity, "vskip kern penalty raise lower mkern"),
    (BoxSize, "hbox vbox vtop hrule vrule"),
    (Character, "char"),
    (Skip(""), "- / ! @ noindent centering"),
    (Skip("o"), "pagebreak nopagebreak nolinebreak toprule midrule bottomrule printindex printglossary
        startcontents bibsplit printendnotes"),
    (Skip("oo"), "framebox"),
    (Skip("so"), "hyperref ProcessOptions"),
    (
        Skip("m"),
        "pagestyle thispagestyle pagenumbering sectionmark subsectionmark chaptermark markright index glossary
        hypersetup graphicspath lstset tikzset pgfplotsset tcbset sisetup usetikzlibrary hyphenation hyperlink
        hypertarget phantom hphantom vphantom stepcounter refstepcounter newcounter arabic roman Roman alph Alph
        fnsymbol linespread setstretch fontfamily fontseries fontshape fontencoding selectlanguage inputencoding
        urlstyle theoremstyle setcitestyle citestyle cline noalign typeout message pdfinfo special epsfig psfig
        epsfbox plotone IEEEmembership IEEEpubid IEEEcompsocitemizethanks IEEEspecialpapernotice titlerunning
        authorrunning runningtitle runningauthor shorttitle shortauthors pacs preprint received revised accepted
        published submitjournal editor subtitle titlenote subtitlenote authornote settopmatter setcopyright
        acmYear acmDOI acmISBN acmPrice acmJournal acmVolume acmNumber acmArticle acmMonth acmBooktitle
        copyrightyear icmladdress aistatsaddress correspondingauthor collaboration facilities facility software
        nobibliography Description ignore comment sout st newsavebox usebox ding
        DIFdel DIFdelFL string dedicatory urladdr curraddr firstpageno jmlrvolume AtEndDocument
        tablecomments tablecaption figcaption glsadd glsunset acused funding authorcontributions
        conflictsofinterest dataavailability institutionalreview informedconsent abbreviations keyword Keywords KEYWORDS
        terms ACKNOWLEDGMENT acknow inits pfx dgr tanm equalcont needspace Needspace newgeometry
        DeclareGraphicsExtensions algsetup setitemize setenumerate",
    ),
    (
        Skip("om"),
        "color textcolor colorbox pagecolor cellcolor rowcolor todo missingfigure marginpar marginnote deleted
        rotatebox foreignlanguage ccsdesc subjclass cortext fntext tnotetext lhead chead rhead lfoot cfoot rfoot
        fancyhead fancyfoot lstinputlisting verbatiminput VerbatimInput includepdf includesvg includestandalone
        setlist orcid orcidlink orcidicon orcidauthor bibitem tikz pdfcomment fxnote fxwarning
        contour declaretheorem ExecuteMetaData setminted newmdenv",
    ),
    (Skip("sm"), "vspace enlargethispage addvspace adjustbox AddToShipoutPicture AddToShipoutPictureBG"),
    (Skip("som"), "captionsetup"),
    (Skip("mo"), "scalebox"),
    (Skip("moo"), "raisebox"),
    (Skip("oom"), "subfloat subfigure"),
    (Skip("somm"), "scalerel"),
    (Skip("omm"), "rule fcolorbox inputminted colorlet pdfbookmark nomenclature"),
    (Skip("smm"), "resizebox DeclareMathOperator DeclareOption"),
    (
        Skip("mm"),
        "setlength addtolength addtocounter settowidth settoheight fontsize markboth addtocontents altaffiltext
        numberwithin counterwithin multicolumn ShortHeadings plottwo sbox AtBeginEnvironment AtEndEnvironment
        BeforeBeginEnvironment AfterEndEnvironment g@addto@macro appto preto DeclareUnicodeCharacter
        PassOptionsToPackage epigraph SetKw SetKwInOut SetKwInput SetKwFunction SetKwData tbl
        crefalias floatname mdfdefinestyle lstdefinestyle pgfmathsetmacro",
    ),
    (Skip("ommm"), "definecolor acmConference ctable rowcolors printcontents"),
    (Skip("mmm"), "@setfontsize category FIGURE TABLE addcontentsline crefname Crefname DeclarePairedDelimiter"),
    (Skip("mmmm"), "usefont pretocmd apptocmd"),
    (Skip("mmmmm"), "patchcmd"),
    (Skip("smmmmo"), "titlespacing"),
    (Skip("smommmmo"), "titleformat"),
    (Skip("mmmmmmg"), "jmlrheading"),
    (Skip("omoom"), "subcaptionbox newtcolorbox newcolumntype savebox algnewcommand algrenewcommand"),
];

/// Lengths and counters that papers assign to in the middle of their text.
pub(super) const REGISTERS: &str = "parindent parskip baselineskip lineskip looseness tolerance hbadness vbadness
    hfuzz emergencystretch itemsep parsep topsep tabcolsep arraycolsep columnsep textwidth linewidth columnwidth
    textheight hsize vsize leftskip rightskip hangindent hangafter abovedisplayskip belowdisplayskip
    abovedisplayshortskip belowdisplayshortskip clubpenalty widowpenalty hyphenpenalty interlinepenalty
    interfootnotelinepenalty spaceskip spacefactor fboxsep fboxrule unitlength epsfxsize epsfysize";
