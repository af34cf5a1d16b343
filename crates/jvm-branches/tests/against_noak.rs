//! The class reader against another one, on the samples and on the inputs in `IRLENS_CLASSES`.

use std::path::PathBuf;

use jvm_branches::{Class, ClassPath};
use noak::reader::attributes::Code;

#[test]
fn both_readers_find_the_same_instructions_and_handlers() {
    let samples = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples/jvm");
    let path = std::env::var_os("IRLENS_CLASSES").map_or(samples, PathBuf::from);
    let classes = ClassPath::open(path, None).unwrap();
    let methods: usize = classes.scan(|_, class| compare(class)).map(Result::unwrap).sum();
    assert!(methods > 500);
}

fn compare(ours: &Class) -> usize {
    let theirs = noak::reader::Class::new(ours.bytes()).unwrap();
    let mut compared = 0;
    for (method, other) in ours.methods().zip(theirs.methods()) {
        let other = other.unwrap().attributes().find_attribute::<Code>(theirs.pool()).unwrap();
        assert_eq!(method.has_code(), other.is_some());
        let (Some(Ok(code)), Some(other)) = (method.code(), other) else { continue };
        let pcs = other.raw_instructions().map(|instruction| instruction.unwrap().0.as_u32());
        assert!(pcs.eq(code.instructions.iter().map(|it| u32::from(it.pc))), "{}", method.name);
        let rows = other
            .exception_handlers()
            .map(|row| [row.start(), row.end(), row.handler()].map(|pc| pc.as_u32()));
        assert!(
            rows.eq(code
                .handlers
                .iter()
                .map(|row| [row.start, row.end, row.target].map(u32::from)))
        );
        assert_eq!((code.max_stack, code.max_locals), (other.max_stack(), other.max_locals()));
        compared += 1;
    }
    compared
}
