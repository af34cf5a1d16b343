use super::Step;

const SAMPLE: &str = "tests/samples/llvm/particles.ll";

pub const STEPS: &[Step] = &[
    Step {
        shows: "Where can the pointer that after_comma returns come from?",
        arguments: &["trace", SAMPLE, "--function", "after_comma", "%retval.0"],
    },
    Step {
        shows: "Can all[i].x be all[count - 1].y?",
        arguments: &["alias", SAMPLE, "--function", "drift", "%x", "%y"],
    },
];
