//! The library gives what the command does.

use crate::common::Scratch;
use misshape::{Destination, DrawOptions, ErrorKind, Filter, Kind, LoadOptions, Runner, Weights};
use std::io::Cursor;

#[test]
fn the_stages_write_the_stream_and_the_suite_of_the_shell_pipeline() {
    let scratch = Scratch::building();
    let runner = Runner::new(|warning| panic!("{warning}")).with_jobs(3);
    let (mut graphs, mut filter) = (LoadOptions::default(), Filter::default());
    let (mut weights, mut options) = (Weights::default(), DrawOptions::default());
    graphs.data.push(scratch.path("model.ttl"));
    graphs.shapes.push(scratch.path("shapes.ttl"));
    graphs.embed = true;
    filter.not_kind.push(Kind::AddForbidden);
    weights.kind.push("remove=3".to_owned());
    options.k.push(2);

    let [mut universe, mut filtered, mut weighted, mut cases, mut verified] = [const { Vec::new() }; 5];
    runner.expand(&runner.load(&graphs).unwrap(), &Default::default(), &mut universe).unwrap();
    runner.filter(Cursor::new(universe), &filter, &mut filtered).unwrap();
    runner.weight(Cursor::new(filtered), &weights, &mut weighted).unwrap();
    runner.draw(Cursor::new(weighted), &options, &mut cases).unwrap();
    runner.verify(Cursor::new(cases), Some(&Destination::new(scratch.path("library"))), &mut verified).unwrap();

    let shell = scratch
        .sh("misshape expand -d model.ttl -s shapes.ttl --embed | misshape filter --not-kind add_forbidden \
         | misshape weight --kind remove=3 | misshape draw -k 2 | misshape verify --out shell --emit cases");
    assert!(shell.ok().stdout.as_bytes() == verified);
    assert!(scratch.tree("library") == scratch.tree("shell"));
}

#[test]
fn options_are_checked_as_flags_are() {
    let mut options = DrawOptions::default();
    options.k.push(u32::MAX);
    let error = Runner::new(|_| {}).draw(std::io::empty(), &options, std::io::sink()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}
