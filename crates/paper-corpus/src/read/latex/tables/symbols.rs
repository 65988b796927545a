//! Commands that print a character or a word.

/// `command=text`.
pub(super) const SYMBOLS: &str = r#"
    %=% &=& $=$ #=# _=_ {={ }=} |=‖
    ss=ß SS=SS ae=æ AE=Æ oe=œ OE=Œ aa=å AA=Å o=ø O=Ø l=ł L=Ł i=ı j=ȷ dh=ð DH=Ð dj=đ DJ=Đ ng=ŋ NG=Ŋ th=þ TH=Þ
    ldots=… dots=… textellipsis=… textendash=– textemdash=— textquoteleft=‘ textquoteright=’ lq=‘ rq=’
    textquotedblleft=“ textquotedblright=” textquotedbl=" textquotesingle=' glqq=„ grqq=“ guillemotleft=«
    guillemotright=» guillemetleft=« guillemetright=» textexclamdown=¡ textquestiondown=¿ slash=/ hyp=-
    textbackslash=\ textbar=| textless=< textgreater=> textunderscore=_ textasciitilde=~ textasciicircum=^
    textbraceleft={ textbraceright=} lbrack=[ rbrack=] textbullet=• textperiodcentered=· textasteriskcentered=*
    S=§ textsection=§ P=¶ textparagraph=¶ dag=† textdagger=† dagger=† ddag=‡ textdaggerdbl=‡ ddagger=‡
    copyright=© textcopyright=© textregistered=® texttrademark=™ pounds=£ textsterling=£ euro=€ texteuro=€
    EUR=€ textdollar=$ textyen=¥ textdegree=° degree=° textcelsius=°C textmu=µ texttimes=× textpm=±
    textminus=− textonehalf=½ textperthousand=‰ textrightarrow=→ checkmark=✓ Letter=✉ Envelope=✉
    TeX=TeX LaTeX=LaTeX LaTeXe=LaTeX2e BibTeX=BibTeX XeTeX=XeTeX
    figurename=Figure tablename=Table appendixname=Appendix abstractname=Abstract refname=References
    ackname=Acknowledgements
    alpha=α beta=β gamma=γ delta=δ epsilon=ε varepsilon=ε zeta=ζ eta=η theta=θ iota=ι kappa=κ lambda=λ mu=μ
    nu=ν xi=ξ pi=π rho=ρ sigma=σ tau=τ upsilon=υ phi=φ varphi=φ chi=χ psi=ψ omega=ω Gamma=Γ Delta=Δ Theta=Θ
    Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Phi=Φ Psi=Ψ Omega=Ω ell=ℓ infty=∞ times=× pm=± sim=∼ approx=≈ to=→ rightarrow=→
    le=≤ leq=≤ ge=≥ geq=≥ neq=≠ cdot=· star=⋆ ast=∗ sqrt=√ log=log
    percent=% kilo=k mega=M giga=G tera=T centi=c milli=m micro=µ nano=n metre=m meter=m second=s hour=h
    minute=min gram=g kilogram=kg watt=W joule=J volt=V hertz=Hz kelvin=K byte=B bit=bit decibel=dB celsius=°C
    per=/ squared=²
"#;

/// A combining character, and the commands that put it on their argument.
pub(super) const ACCENTS: &[(char, &str)] = &[
    ('\u{300}', "`"),
    ('\u{301}', "'"),
    ('\u{302}', "^"),
    ('\u{303}', "~"),
    ('\u{304}', "="),
    ('\u{306}', "u"),
    ('\u{307}', "."),
    ('\u{308}', "\""),
    ('\u{309}', "h"),
    ('\u{30a}', "r"),
    ('\u{30b}', "H"),
    ('\u{30c}', "v"),
    ('\u{323}', "d"),
    ('\u{326}', "textcommabelow"),
    ('\u{327}', "c"),
    ('\u{328}', "k"),
    ('\u{331}', "b"),
    ('\u{361}', "t"),
];
