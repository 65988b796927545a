use super::paperlens;

/// The exit status and standard error of a fetch from an empty folder.
fn fetch(name: &str) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = paperlens();
    command.current_dir(&folder).args(["data", "fetch", name, "--out", "data", "--mirror", "."]);
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn an_unknown_name_is_a_wrong_call() {
    let (status, message) = fetch("nips");
    assert_eq!(status, Some(2));
    assert!(message.contains("iclr-abstracts, iclr-fulltext"), "{message}");
}

#[test]
fn a_file_that_the_mirror_lacks_is_named() {
    let (status, message) = fetch("iclr-fulltext");
    assert_eq!(status, Some(1));
    assert!(message.starts_with("error: ") && message.contains("_content.json: "), "{message}");
}

#[cfg(feature = "fetch")]
mod on_loopback {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::{TcpListener, TcpStream};

    use crate::planted::{Desk, stderr};

    /// Answers one request with a status that only our server gives.
    fn refuse(mut stream: impl Read + Write) -> std::io::Result<()> {
        BufReader::new(&mut stream).lines().map_while(Result::ok).find(String::is_empty);
        stream.write_all(b"HTTP/1.1 418 X\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")?;
        stream.flush()
    }

    fn serve(answer: impl Fn(TcpStream) -> std::io::Result<()> + Send + 'static) -> u16 {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| drop(answer(stream))));
        port
    }

    fn message(mirror: &str, variable: &str, value: &str) -> String {
        let desk = Desk::new();
        let mut command = desk.command(&format!("data fetch trec --out data --mirror {mirror}"));
        stderr(&command.env_remove("NO_PROXY").env_remove("no_proxy").env(variable, value).assert().code(1))
    }

    /// RFC 1928. The proxy answers for the mirror, whose own port stays silent.
    #[test]
    fn a_socks_proxy_is_used() {
        let proxy = serve(|mut stream| {
            let mut greeting = [0; 2];
            stream.read_exact(&mut greeting)?;
            stream.read_exact(&mut vec![0; greeting[1].into()])?;
            stream.write_all(&[5, 0])?;
            let mut request = [0; 10];
            stream.read_exact(&mut request)?;
            assert_eq!(request[..8], [5, 1, 0, 1, 127, 0, 0, 2]);
            stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
            refuse(stream)
        });
        let said = message(
            &format!("http://127.0.0.2:{proxy}"),
            "ALL_PROXY",
            &format!("socks5://127.0.0.1:{proxy}"),
        );
        assert!(said.contains("the server answered 418"), "{said}");
    }

    /// The certificate is for 127.0.0.1 alone, and its key was made for this test.
    #[cfg(target_arch = "x86_64")]
    #[test]
    fn the_systems_certificates_are_trusted() {
        use rustls::pki_types::pem::PemObject;
        use rustls::pki_types::{CertificateDer, PrivateKeyDer};

        const PEM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/loopback.pem");
        if !is_x86_feature_detected!("adx") || !is_x86_feature_detected!("avx2") {
            return;
        }
        let config = rustls::ServerConfig::builder_with_provider(rustls_graviola::default_provider().into());
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let certificate = CertificateDer::from_pem_file(PEM).unwrap();
        let config = config.with_single_cert(vec![certificate], PrivateKeyDer::from_pem_file(PEM).unwrap());
        let config = std::sync::Arc::new(config.unwrap());
        let port = serve(move |stream| {
            refuse(rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), stream))
        });
        let mirror = format!("https://127.0.0.1:{port}");
        let trusting = message(&mirror, "SSL_CERT_FILE", PEM);
        assert!(trusting.contains("the server answered 418"), "{trusting}");
        let doubting = message(&mirror, "SSL_CERT_FILE", "absent.pem");
        assert!(doubting.contains("certificate") && doubting.contains("SSL_CERT_FILE"), "{doubting}");
    }
}
