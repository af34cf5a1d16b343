//! LLVM text, with the verifier, the tracer, alias analysis, the views and the interpreter behind it.

#![no_main]

use libfuzzer_sys::fuzz_target;
use rvsdg_trace::llvm::{Module, Pairs, RunSettings};
use rvsdg_trace::{Iterations, Policy, TraceSettings, ValueTracer};

fuzz_target!(|bytes: &[u8]| {
    let Ok(module) = Module::parse(bytes) else { return };
    module.graph().verify().expect("what is imported verifies");
    module.stats();
    Pairs::new(&module, Iterations::Same).count(module.functions());
    let settings = TraceSettings::with_policy(Policy::IntoSubregions);
    let mut tracer = ValueTracer::new(module.graph(), settings.into());
    for function in module.functions() {
        module.view(function).text();
        for (_, value) in function.named_values() {
            tracer.constant(value);
            tracer.pointer_base(value);
            tracer.origins(value);
        }
    }
    let mut settings = RunSettings::default();
    (settings.audit, settings.max_steps, settings.max_memory) = (true, 20_000, 1 << 20);
    let _ = module.run(&mut std::io::sink(), settings);
});
