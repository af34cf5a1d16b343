use super::Step;

pub const STEPS: &[Step] = &[
    Step {
        shows: "In which phase does Graal get rid of an allocation?",
        arguments: &["phases", "tests/samples/bgv/distance.bgv.gz", "--class", "NewInstance"],
    },
    Step {
        shows: "What is left of the method after that?",
        arguments: &["show", "tests/samples/bgv/distance.bgv.gz:After high tier"],
    },
];
