use super::{document, read};

fn assert_authors(blocks: &[&str], expected: &[&str]) {
    let misses: Vec<_> = blocks
        .iter()
        .map(|block| (block, read(&document(&format!("\\title{{T}}{block}\\maketitle"))).authors))
        .filter(|(_, authors)| authors != expected)
        .map(|(block, authors)| format!("{block}\n got {authors:?}"))
        .collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn each_class_gives_names_without_affiliations() {
    let blocks = [
        // ACL, NeurIPS and ICLR
        r"\author{Ada Example\thanks{Now at Far Away.}\\ Green Gardens\\ \texttt{a@example.org} \And Bo Sample\\ Tall Trees \AND Cy Test}",
        r"\author{Ada Example$^{1}$ \quad Bo Sample$^{2}$\\ \textbf{Cy Test}$^1$\\ $^1$Green Gardens \quad $^2$Tall Trees}",
        r"\author{Ada Example, Bo Sample \& Cy Test\\ Green Gardens\\ Eastby, Norland}",
        r"\author{{\bf Ada Example} {\bf Bo Sample}~~~Cy Test\\ Example University}",
        r"\author{\begin{tabular}{cc}Ada Example & Bo Sample\\ Green Gardens Inc & Tall Trees\end{tabular}\and Cy Test}",
        // ICML
        r"\icmlauthor{Ada Example}{a}\icmlauthor{Bo Sample}{a,b}\icmlauthor{Cy Test}{}\icmlaffiliation{a}{Green Gardens}",
        // AAAI and IJCAI
        r"\author{Ada Example,\textsuperscript{\rm 1}\equalcontrib Bo Sample\textsuperscript{\rm 2},\\ Cy Test}\affiliations{Green Gardens}",
        r"\author{Ada Example$^1$\and Bo Sample$^2$\And Cy Test\affiliations Green Gardens\\ Tall Trees\emails a@example.org}",
        // IEEE
        r"\author{\IEEEauthorblockN{1\textsuperscript{st} Ada Example}\IEEEauthorblockA{Green Gardens}\and\IEEEauthorblockN{Bo Sample\IEEEauthorrefmark{1} and Cy Test}}",
        r"\author{Ada~Example,~\IEEEmembership{Member,~IEEE,} Bo~Sample, \textit{Senior Member, IEEE}, and~Cy~Test\thanks{x}}",
        r"\name{Ada Example, Bo Sample, Cy Test}\address{Green Gardens}",
        // ACM
        r"\author{Ada Example}\orcid{0}\affiliation{\institution{Green Gardens}}\author{Bo Sample}\email{b@example.org}\author{Cy Test}",
        r"\author{\alignauthor Ada Example\\ \affaddr{Green Gardens}\alignauthor Bo Sample\titlenote{x}\alignauthor Cy Test}",
        // LNCS, Springer Nature and Elsevier
        r"\author{Ada Example\inst{1}\orcidID{0} \and Bo Sample\inst{1,2} \and Cy Test}\institute{Green Gardens \and Tall Trees}",
        r"\author*[1]{\fnm{Ada}\sur{Example}}\author[a]{Bo Sample\corref{c}\fnref{d}}\author[2]{Cy Test}[orcid=0]\address[a]{Green Gardens}",
        // JMLR and PMLR
        r"\author{\name Ada Example \email a@example.org\\ \name Bo Sample \email b@example.org\\ \addr Green Gardens\\ Tall Trees \AND \name Cy Test}",
        r"\author{\Name{Ada Example}\Email{a@example.org}\\ \Name{Bo Sample}\\ \addr Green Gardens \AND \Name{Cy Test}}",
        // REVTeX, AASTeX, MNRAS and authblk
        r"\author{Ada \surname{Example}}\affiliation{Green Gardens}\author[0000-0000]{Bo Sample}\altaffiliation[Also ]{x}\author{Cy Test}",
        r"\author{Ada Example\altaffilmark{1,2}, Bo Sample\altaffilmark{2} and Cy Test}\altaffiltext{1}{Green Gardens}",
        r"\author[A. Example et al.]{Ada Example,$^{1}$ Bo Sample$^{2}$ \newauthor and Cy Test$^{2}$\\ $^{1}$Green Gardens}",
        r"\author[1]{Ada Example*}\author[2]{Bo Sample (Tall Trees)}\author[ ]{Cy Test}\affil[1]{Green Gardens}",
        // A block that replaces a template's, names in maths, and pictures for marks
        r"\author{First Author\\ Green Gardens}\author{$\textbf{Ada Example}^{1}$, Bo Sample\emoji{snail} \and Cy Test}",
        r"\author{Ada Example\\ Bo Sample\\ Cy Test\\ Example University\\ Tall Trees}",
        r"\author{Ada Example, Example University, and Bo Sample, Other University \and Cy Test}",
        // Numbered authors, and lines that the class keeps for names
        r"\author{\IEEEauthorblockN{1st Ada Example}\and\IEEEauthorblockN{2\textsuperscript{nd} Bo Sample}\and\IEEEauthorblockN{3$^{rd}$ Cy Test}}",
        r"\author{\IEEEauthorblockN{Ada Example, Bo Sample\\ Cy Test}\IEEEauthorblockA{Green Gardens}}",
        r"\name{Ada Example, Bo Sample\\ Cy Test}",
        // Narrow spaces, logos and boxes between names
        r"\author{Ada Example \; Bo Sample\enspace Cy Test}",
        r"\author{Ada Example\includegraphics{a} Bo Sample \makebox[3cm]{Cy Test}}",
        r"\author{\parbox{3cm}{Ada Example\\ Green Gardens}\parbox{3cm}{Bo Sample}\parbox{3cm}{Cy Test}}",
        // The family name first, and parts that are no name
        r"\author{Example, Ada\\ Eastby, Norland \and Sample, Bo\thanks{x} \and Test, Cy}",
        r"\author{\inits{A.}\fnm{Ada} \sur{Example}}\author{Bo Sample \tanm{Head Gardener}}\author{Cy Test}",
        // Affiliations that are shaped like names
        r"\author{Ada Example\\ Green Gardens\\ Example University \And Bo Sample \And Cy Test}",
        r"\author{Ada Example, Bo Sample, Cy Test\\ Johns Hopkins, New York}",
        // Marks before the names, and one name a line
        r"\author{$^1$Ada Example, $^2$Bo Sample, $^1$Cy Test\\ $^1$Green Gardens, $^2$Tall Trees}",
        r"\author{Ada Example\\ Green Gardens\\ a@example.org\\[1ex] Bo Sample\\ Tall Trees\\ b@example.org \and Cy Test}",
    ];
    assert_authors(&blocks, &["Ada Example", "Bo Sample", "Cy Test"]);
}

#[test]
fn names_keep_their_parts() {
    let block = r"\author{Dr. Ada van der Example, Bo Sample, Jr., C.-D. O'Test and Ai d'Essai \and Mononym}";
    assert_authors(
        &[block],
        &["Ada van der Example", "Bo Sample Jr.", "C.-D. O'Test", "Ai d'Essai", "Mononym"],
    );
}

#[test]
fn an_unusual_name_does_not_end_the_list() {
    let names = ["Ada Astrom", "Mit Sample", "Cy France", "Di de los Test", "Ed vom Example", "Fay Sample"];
    assert_authors(&[&format!("\\author{{{}}}", names.join(", "))], &names);
    assert_authors(&[&format!("\\author{{{}, Snail Team, {}}}", names[..5].join(", "), names[5])], &names);
    assert_authors(&[r"\author{Mononym, Bo Sample}"], &["Mononym", "Bo Sample"]);
}

#[test]
fn a_team_is_an_author_and_a_stand_in_is_none() {
    assert_authors(&[r"\author{Example-AI\\ \texttt{a@example.org}}"], &["Example-AI"]);
    assert_authors(
        &[r"\author{Anonymous Authors\\ Paper under review}", r"\author{Paper \#12}", r"\author{}"],
        &[],
    );
}
