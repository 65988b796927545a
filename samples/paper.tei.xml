<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader xml:lang="en">
    <fileDesc>
      <titleStmt><title level="a" type="main">How Many Papers Does a Test Set Need? A Sample Study</title></titleStmt>
      <publicationStmt><publisher/></publicationStmt>
      <sourceDesc>
        <biblStruct>
          <analytic><author><persName>The Paperlens Contributors</persName></author></analytic>
          <monogr><imprint><date/></imprint></monogr>
        </biblStruct>
      </sourceDesc>
    </fileDesc>
    <profileDesc>
      <abstract><div><p>This is a sample paper, written to show what Paperlens reads. It asks a small but real question: how many papers must a test set hold before an accuracy measured on it means much? We work out the width of the usual confidence interval for a classifier that is right three times in five. With 100 papers the margin is nearly ten points, and it takes more than 9,000 papers to bring it down to one. Small gains on small test sets should therefore be read with care.</p></div></abstract>
    </profileDesc>
  </teiHeader>
  <text xml:lang="en">
    <body>
      <div>
        <head n="1">Introduction</head>
        <p>Models that predict whether a paper will be accepted are usually compared by their accuracy on a held-out set. Such sets are small, because few venues publish the papers that they reject. A table may then rank two models that differ by a single point, although another draw of papers could easily reverse the order <ref type="bibr" target="#b0">[1]</ref>.</p>
        <p>We ask how large a test set must be for its verdict to be trusted. The answer needs no experiment, only the binomial distribution. Section 3 derives the margin of error, and Section 4 evaluates it at several sizes. Our aim is a rule of thumb that a reader can apply without a computer.</p>
      </div>
      <div>
        <head n="2">Related Work</head>
        <p>Intervals for a proportion have a long history. The score interval dates from 1927 <ref type="bibr" target="#b1">[2]</ref>, and it keeps its promised coverage far better than the normal approximation when samples are small or the proportion is extreme <ref type="bibr" target="#b2">[3]</ref>. We use the simpler form, since accuracies near one half are its most favourable case.</p>
        <p>Comparing two classifiers is a different problem from measuring one. Paired tests exploit the fact that both are scored on the same examples, and several studies examine how often such tests err or lack power <ref type="bibr" target="#b0">[1,</ref><ref type="bibr" target="#b3">4]</ref>.</p>
      </div>
      <div>
        <head n="3">Method</head>
        <p>Suppose that a classifier labels each paper correctly with probability <formula notation="TeX">p</formula>, and that the test set holds <formula notation="TeX">n</formula> papers drawn independently. The number of correct labels is then binomial. Its share is close to normal for the sizes that concern us, so the margin of error at 95% confidence has a simple form.</p>
        <formula xml:id="formula_0">h = 1.96 √(p (1 − p) / n)<label>(1)</label></formula>
        <p>The margin <formula notation="TeX">h</formula> shrinks with the square root of the size. Halving it therefore takes <hi rend="italic">four times</hi> as many papers. We fix the accuracy at 60%, which is a modest gain over guessing, and vary only the size.</p>
      </div>
      <div>
        <head n="4">Results</head>
      </div>
      <div>
        <head n="4.1">Margins at common sizes</head>
        <p>Figure <ref type="figure" target="#fig_0">1</ref> shows the margin at three sizes. It is 9.6 points with 100 papers, 4.8 points with 400, and 2.4 points with 1,600. Solving for the size instead shows that a margin of one point needs 9,220 papers.</p>
      </div>
      <div>
        <head n="4.2">What the margin leaves out</head>
        <p>These figures are optimistic in one respect. Papers from the same year share topics and reviewers, so they are not fully independent. The figures are pessimistic in another respect, because a paired comparison can detect a smaller difference than two separate intervals suggest. A link such as <ref type="url" target="https://example.org/sample">https://example.org/sample</ref> would lead to the code of a longer study, but this one needs only a pocket calculator.</p>
      </div>
      <div>
        <head n="5">Conclusion</head>
        <p>A test set of a few hundred papers cannot measure accuracy to within a point or two. We recommend reporting an interval beside every accuracy, and testing on every paper once through cross-validation when data are scarce. Future work could extend the same reckoning to the area under the ROC curve.</p>
      </div>
      <figure xml:id="fig_0"><head>Figure 1:</head><label>1</label><figDesc>The margin of error halves each time the test set grows fourfold.</figDesc></figure>
    </body>
    <back>
      <div type="acknowledgement">
        <div><head>Acknowledgements</head><p>We thank everyone who tries the software on this sample.</p></div>
      </div>
      <div type="references">
        <listBibl>
          <bibl xml:id="b0">D. Card, P. Henderson, U. Khandelwal, R. Jia, K. Mahowald and D. Jurafsky. With little power comes great responsibility. EMNLP, 2020.</bibl>
          <bibl xml:id="b1">E. B. Wilson. Probable inference, the law of succession, and statistical inference. Journal of the American Statistical Association, 1927.</bibl>
          <bibl xml:id="b2">L. D. Brown, T. T. Cai and A. DasGupta. Interval estimation for a binomial proportion. Statistical Science, 2001.</bibl>
          <bibl xml:id="b3">T. G. Dietterich. Approximate statistical tests for comparing supervised classification learning algorithms. Neural Computation, 1998.</bibl>
        </listBibl>
      </div>
    </back>
  </text>
</TEI>
