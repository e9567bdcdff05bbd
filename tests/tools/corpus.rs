//! `scripts/corpus.py`, against a server on loopback.

use crate::common::{Outcome, Scratch};

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts");
/// SHA-256 of "abc", from FIPS 180-2.
const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

/// Serves the folder `server` for as long as its arguments run, with `--server` added to them.
const SERVED: &str = r#"
import functools, http.server, subprocess, sys, threading
handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory="server")
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
sys.exit(subprocess.call([*sys.argv[1:], "--server", f"http://127.0.0.1:{server.server_port}"]))
"#;

fn download(scratch: &Scratch) -> Outcome {
    scratch.feed(format!("no_proxy=127.0.0.1 python3 - python3 '{SCRIPTS}/corpus.py' corpus --list list.tsv"), SERVED)
}

#[test]
fn files_are_downloaded_once_and_held_to_their_hashes() {
    let scratch = Scratch::new();
    let row = |file: &str, path: &str| format!("{file}\tsome/one\tc0ffee\t{path}\t{ABC}\tCC0-1.0\n");
    let rows = [row("a/one.ttl", "x (1)/a.ttl"), row("two.ttl.gz", "b.ttl"), row("three.ttl", "c.ttl")];
    scratch.write("list.tsv", format!("file\trepository\tcommit\tpath\tsha256\tlicence\n{}", rows.concat()));
    scratch.write("server/some/one/c0ffee/x (1)/a.ttl", "abc").write("server/some/one/c0ffee/b.ttl", "abc");
    download(&scratch).exits(1).says("c.ttl: HTTP Error 404").says("2 of 3 files");
    assert_eq!(scratch.sh("cat corpus/a/one.ttl; gzip -dc corpus/two.ttl.gz").ok().stdout, "abcabc");

    download(scratch.write("server/some/one/c0ffee/c.ttl", "abd")).exits(1).says("c.ttl has the hash");
    assert!(!scratch.exists("corpus/three.ttl"));
    let mended = download(scratch.write("server/some/one/c0ffee/c.ttl", "abc"));
    assert_eq!(mended.ok().stderr.matches("GET ").count(), 1);

    download(scratch.write("corpus/a/one.ttl", "mine")).exits(1).says("corpus/a/one.ttl has the hash");
    assert_eq!(scratch.read("corpus/a/one.ttl"), "mine");
}
