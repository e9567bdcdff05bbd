//! The GNU parallel recipe in `docs/shards.sh`.

use crate::common::{BINARY, BUILDING, Scratch};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/shards.sh");
const FLAGS: &str = "-k 1 -k 4 -n 5 --seed 7";

#[test]
fn the_recipe_mends_a_shard_that_died_and_gives_the_suite_of_one_process() {
    let scratch = Scratch::building();
    // Stands in for misshape: logs each expand, and cuts the second shard short while `broken` exists.
    let stand_in = format!(
        r#"#!/bin/sh
case "$*" in expand*) echo "$*" >> runs;; esac
case "$*" in expand*2/3*) [ -e broken ] && {{ '{BINARY}' "$@" | head -n 4; exit 137; }};; esac
exec '{BINARY}' "$@"
"#
    );
    scratch.write("bin/misshape", stand_in).write("broken", "");
    scratch.sh("chmod +x bin/misshape; cp model.ttl 'the model.ttl'").ok();
    let recipe = format!(r#"HOME=$PWD PATH=$PWD/bin:$PATH SHARDS=3 sh '{SCRIPT}' 'the model.ttl' shapes.ttl {FLAGS}"#);
    let runs = || ["1/3", "2/3", "3/3"].map(|shard| scratch.read("runs").matches(shard).count());

    assert_eq!(scratch.sh(&recipe).exits(1).says("shard 2/3").stdout, "");
    assert_eq!(runs(), [1, 3, 1]);
    scratch.sh(format!("misshape draw {FLAGS} universe/*")).refuses("shard 2/3");

    scratch.sh(format!("rm broken; {recipe} | misshape verify --out sharded")).ok();
    assert_eq!(runs(), [1, 4, 1]);
    for other in [recipe.replace("-n 5", "-n 6"), recipe.replace("SHARDS=3", "SHARDS=2")] {
        assert_eq!(scratch.sh(other).exits(2).says("use an empty folder").stdout, "");
    }
    scratch.sh(format!("echo '<urn:a> <urn:b> 1 .' >> 'the model.ttl'; {recipe}")).exits(2).says("use an empty folder");
    let whole = format!("misshape expand {BUILDING} | misshape probe | misshape draw {FLAGS}");
    scratch.sh(format!("{whole} | misshape verify --out whole; diff -r whole sharded >&2")).ok();
}
