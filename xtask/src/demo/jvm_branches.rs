use super::Step;

const JAR: &str = "tests/samples/jvm/flow-javac25.jar";

pub const STEPS: &[Step] = &[
    Step {
        shows: "Where do a method's branches go?",
        arguments: &["show", JAR, "--method", "Flow.doLoop"],
    },
    Step {
        shows: "Which loops and conditions do they make?",
        arguments: &["show", JAR, "--method", "Flow.whileLoop", "--view", "structure"],
    },
];
