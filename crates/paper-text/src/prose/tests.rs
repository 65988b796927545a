use super::*;

fn check(cases: &[(&str, &str)]) {
    let wrong: Vec<_> = cases
        .iter()
        .map(|&(text, expected)| (normalise(text), if expected.is_empty() { text } else { expected }))
        .filter(|(found, expected)| found != expected || normalise(found) != *found)
        .collect();
    assert!(wrong.is_empty(), "found, and expected: {wrong:#?}");
}

/// The expectation for a text that must stay as it is.
const SAME: &str = "";

#[test]
fn characters_are_cleaned() {
    check(&[(" An e\u{fb03}cient,\n\u{a0} na¨ıve\0co\u{ad}de ", "An efficient, naïve code")]);
}

#[test]
fn citations_by_author_and_year() {
    check(&[
        ("Known (Example et al., 2019; Sample, 2020a;b).", "Known <cite>."),
        (
            "Recently Example et al. (2019) and Sample & van der Test (2020, p. 4) agree",
            "Recently <cite> and <cite> agree",
        ),
        ("BERT and Example et al. (2019; 2020); Sample (2001) differ", "BERT and <cite> differ"),
        ("Models (see, e.g., Example and Sample 2019) work", "Models <cite> work"),
        ("Models (Example, Sample, and Test 2019) work", "Models <cite> work"),
        ("A model (BERT; Ex´ample-Sample et al., 2019) works", "A model (BERT; <cite>) works"),
        ("Models [Example et al., 2019] (as in Sample (2020)) work", "Models <cite> (as in <cite>) work"),
        ("We ran it in May 2016 (March 2020) on ImageNet, 2012 and WMT (2014).", SAME),
    ]);
}

#[test]
fn citations_by_number_and_groups() {
    check(&[
        ("Known [3, 4], [7]–[9] and[12, Theorem 2] or [ABC+19].", "Known <cite> and<cite> or <cite>."),
        ("Known (<cite>; <cite>) and (e.g. <cite>).", "Known <cite> and <cite>."),
        ("The [CLS] token lies in [0, 1] here", "The [CLS] token lies in <math> here"),
    ]);
}

#[test]
fn cross_references() {
    check(&[
        (
            "Figure 2(b), Fig.3a and Eq. (3) in Section 4.1.",
            "Figure <ref>, Fig.<ref> and Eq. <ref> in Section <ref>.",
        ),
        ("Appendix B, Table IV and §2 hold", "Appendix <ref>, Table <ref> and §<ref> hold"),
        ("Sections 2, 3 and A.1 follow from (4).", "Sections <ref>, <ref> and <ref> follow from <ref>."),
        ("In Table 1, 20 runs agree with Figure <ref>b.", "In Table <ref>, 20 runs agree with Figure <ref>."),
        ("See the table. A table I made consists of (1) rows. The Figure Shows it.", SAME),
    ]);
}

#[test]
fn links() {
    check(&[
        ("At https://example.org/a_b?x=1. Or (www.example.org).", "At <url>. Or (<url>)."),
        (
            "At https://example. org/code/ tree/main and example.org/x, ada@example.org.",
            "At <url> and <url>, <url>.",
        ),
        ("Train/test and/or top@10 at 3.5/4.", SAME),
    ]);
}

#[test]
fn typed_markup_and_running_headers() {
    check(&[
        (r"An \emph{exact} $O(n \log n)$ bound \cite{key} for 5\%.", "An exact <math> bound <cite> for 5%."),
        ("It costs $5 and $10.", SAME),
        ("It goes Under review as a conference paper at ICLR 2017 on.", "It goes on."),
    ]);
}

#[test]
fn maths() {
    check(&[
        ("Let x ∈ Rd and α = 0.5, where f(x) + 1 is small.", "Let <math> and <math>, where <math> is small."),
        (
            "For i = 1, . . . , N we use ℓ2-norm (β ≤ 2) of xt.",
            "For <math> we use <math>-norm (<math>) of <math>.",
        ),
        ("Both <math>, <math> and <math> = 3 in 5 runs", "Both <math> and <math> in 5 runs"),
        ("It is θ. Then 10 k-means runs took 5 s.", "It is <math>. Then 10 k-means runs took 5 s."),
        ("A plan B by J. Example: (a) T cells, (b) BERT + CRF, F1 of 3.5, C++ and R2D2.", SAME),
    ]);
}

#[test]
fn the_words_of_other_fields_are_no_maths() {
    check(&[
        (
            "We saw (ii) H. pratensis (p. 42) and (vi) hepatitis B, written <none>, at 5 µm or 3 wt in all.",
            SAME,
        ),
        ("TNF-α and NF-κB rose (v. 4.1).", SAME),
        ("It is in Fig. 2B and Figure S1A.", "It is in Fig. <ref> and Figure <ref>."),
    ]);
}

#[test]
fn raised_citations() {
    check(&[
        (
            "They rest.4,5 Slugs dig. 6-8 Both return.¹² All feed3,4.",
            "They rest.<cite> Slugs dig. <cite> Both return.<cite> All feed <cite>.",
        ),
        (
            "They rest,7 but slugs dig. 9 However, none feeds.",
            "They rest,<cite> but slugs dig. <cite> However, none feeds.",
        ),
        ("They rest.(4) Slugs dig deep 5,6 .", "They rest.<cite> Slugs dig deep <cite>."),
        ("It ended. 10,000 Images came. 20-30 Hz is usual. 8 GPUs ran version.2 and layer3.", SAME),
    ]);
}

#[test]
fn titles_keep_their_letters() {
    assert_eq!(normalise_title(" β-VAE\n with $k$ Heads "), "β-VAE with <math> Heads");
}

#[test]
fn sentences_need_a_token() {
    assert_eq!(sentences("No stop\n\n* * *\n\nOne [1]. Two."), ["No stop", "One <cite>.", "Two."]);
}
