use rvsdg_trace::Place;
use rvsdg_trace::llvm::RunSettings;

use crate::module;

/// The exit status of a `main` that computes `%status`.
fn status(declarations: &str, code: &str) -> u8 {
    let text = format!("{declarations}\ndefine i32 @main() {{\n{code}\nret i32 %status\n}}");
    module(&text).run(&mut Vec::new(), RunSettings::default()).unwrap().unwrap().status
}

#[test]
fn a_fault_names_its_line() {
    let text = "; a comment
        @text = constant [3 x i8] c\"a\nb\"
        !0 = !{
        }
        /* two
        lines */
        define i32 @main() {
          switch i32 1, label %fine [
            i32 1, label %wrong ; another
          ]
        wrong:
          %x = load i32, ptr null
          ret i32 %x
        fine:
          ret i32 0
        }"
    .to_owned();
    for text in [text.replace("{\n", "{\r\n"), text] {
        let error = module(&text).run(&mut Vec::new(), RunSettings::default()).unwrap();
        assert_eq!(error.unwrap_err().place(), Some(Place::Text { line: 13, column: 1 }));
    }
}

#[test]
fn the_calls_that_optimisers_bring_in_are_known() {
    let strings = "@a = constant [4 x i8] c\"abc\\00\"\n@b = constant [4 x i8] c\"abd\\00\"
        declare i32 @memcmp(ptr, ptr, i64)\ndeclare i32 @strlen(ptr)";
    let compared =
        |size| status(strings, &format!("%status = call i32 @memcmp(ptr @a, ptr @b, i64 {size})"));
    assert_eq!([0, 2, 3].map(compared), [0, 0, 255]);
    assert_eq!(status(strings, "%status = call i32 @strlen(ptr @a)"), 3);
}

#[test]
fn a_float_saturates_as_in_a_rust_cast() {
    let cast = |(name, value): (&str, f64)| {
        let intrinsic = format!("i8 @llvm.{name}.sat.i8.f64");
        let bits = value.to_bits();
        let code =
            format!("%x = call {intrinsic}(double 0x{bits:016X})\n%status = zext i8 %x to i32");
        status(&format!("declare {intrinsic}(double)"), &code)
    };
    for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -3.9, 200.5] {
        assert_eq!(cast(("fptosi", value)), value as i8 as u8);
        assert_eq!(cast(("fptoui", value)), value as u8);
    }
}

#[test]
fn putchar_works_as_glibc_inlines_it() {
    let text = "@stdout = external global ptr\ndeclare i32 @putc(i32, ptr)
        define i32 @main() {
          %stream = load ptr, ptr @stdout
          %written = call i32 @putc(i32 65, ptr %stream)
          ret i32 0
        }";
    let mut out = Vec::new();
    module(text).run(&mut out, RunSettings::default()).unwrap().unwrap();
    assert_eq!(out, b"A");
}

#[test]
fn the_audit_lets_an_unused_pointer_stray_into_another_object() {
    let text = "@a = global i64 0\n@b = global i64 0
        define i32 @main() {
          %distance = sub i64 ptrtoint (ptr @b to i64), ptrtoint (ptr @a to i64)
          %stray = getelementptr i8, ptr @a, i64 %distance
          %equal = icmp eq ptr %stray, @b
          %status = zext i1 %equal to i32
          ret i32 %status
        }";
    let mut settings = RunSettings::default();
    settings.audit = true;
    let finished = module(text).run(&mut Vec::new(), settings).unwrap().unwrap();
    assert_eq!((finished.status, finished.contradictions), (1, Vec::new()));
}
