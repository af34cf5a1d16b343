; ModuleID = '<stdin>'
source_filename = "particles.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.particle = type { i32, i32, i32 }

@.str = private unnamed_addr constant [5 x i8] c"none\00", align 1
@__const.main.all = private unnamed_addr constant [2 x %struct.particle] [%struct.particle { i32 1, i32 2, i32 3 }, %struct.particle { i32 4, i32 5, i32 6 }], align 16
@.str.1 = private unnamed_addr constant [10 x i8] c"skip,x = \00", align 1

; Function Attrs: noinline nounwind uwtable
define dso_local void @drift(ptr noundef %all, i64 noundef %count, ptr noundef %wind, ptr noalias noundef %moved) #0 {
entry:
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i64 %i.0, %count
  br i1 %cmp, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %0 = load i32, ptr %wind, align 4
  %arrayidx = getelementptr inbounds %struct.particle, ptr %all, i64 %i.0
  %x = getelementptr inbounds nuw %struct.particle, ptr %arrayidx, i32 0, i32 0
  %1 = load i32, ptr %x, align 4
  %add = add nsw i32 %1, %0
  store i32 %add, ptr %x, align 4
  %sub = sub nsw i64 %count, 1
  %arrayidx1 = getelementptr inbounds %struct.particle, ptr %all, i64 %sub
  %y = getelementptr inbounds nuw %struct.particle, ptr %arrayidx1, i32 0, i32 1
  %2 = load i32, ptr %y, align 4
  %add2 = add nsw i32 %2, 1
  store i32 %add2, ptr %y, align 4
  %3 = load i32, ptr %moved, align 4
  %add3 = add nsw i32 %3, 1
  store i32 %add3, ptr %moved, align 4
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %inc = add nsw i64 %i.0, 1
  br label %for.cond, !llvm.loop !6

for.end:                                          ; preds = %for.cond
  ret void
}

; Function Attrs: noinline nounwind uwtable
define dso_local ptr @after_comma(ptr noundef %text) #0 {
entry:
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %p.0 = phi ptr [ %text, %entry ], [ %incdec.ptr, %for.inc ]
  %0 = load i8, ptr %p.0, align 1
  %tobool = icmp ne i8 %0, 0
  br i1 %tobool, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %1 = load i8, ptr %p.0, align 1
  %conv = sext i8 %1 to i32
  %cmp = icmp eq i32 %conv, 44
  br i1 %cmp, label %if.then, label %if.end

if.then:                                          ; preds = %for.body
  %add.ptr = getelementptr inbounds i8, ptr %p.0, i64 1
  br label %return

if.end:                                           ; preds = %for.body
  br label %for.inc

for.inc:                                          ; preds = %if.end
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.0, i32 1
  br label %for.cond, !llvm.loop !8

for.end:                                          ; preds = %for.cond
  br label %return

return:                                           ; preds = %for.end, %if.then
  %retval.0 = phi ptr [ %add.ptr, %if.then ], [ @.str, %for.end ]
  ret ptr %retval.0
}

; Function Attrs: noinline nounwind uwtable
define dso_local i32 @main() #0 {
entry:
  %all = alloca [2 x %struct.particle], align 16
  %wind = alloca i32, align 4
  %moved = alloca i32, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %all, ptr align 16 @__const.main.all, i64 24, i1 false)
  store i32 2, ptr %wind, align 4
  store i32 0, ptr %moved, align 4
  %arraydecay = getelementptr inbounds [2 x %struct.particle], ptr %all, i64 0, i64 0
  call void @drift(ptr noundef %arraydecay, i64 noundef 2, ptr noundef %wind, ptr noundef %moved)
  %call = call ptr @after_comma(ptr noundef @.str.1)
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %p.0 = phi ptr [ %call, %entry ], [ %incdec.ptr, %for.inc ]
  %0 = load i8, ptr %p.0, align 1
  %tobool = icmp ne i8 %0, 0
  br i1 %tobool, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %1 = load i8, ptr %p.0, align 1
  %conv = sext i8 %1 to i32
  %call1 = call i32 @putchar(i32 noundef %conv)
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.0, i32 1
  br label %for.cond, !llvm.loop !9

for.end:                                          ; preds = %for.cond
  %arrayidx = getelementptr inbounds [2 x %struct.particle], ptr %all, i64 0, i64 1
  %x = getelementptr inbounds nuw %struct.particle, ptr %arrayidx, i32 0, i32 0
  %2 = load i32, ptr %x, align 4
  %add = add nsw i32 48, %2
  %call2 = call i32 @putchar(i32 noundef %add)
  %call3 = call i32 @putchar(i32 noundef 10)
  %3 = load i32, ptr %moved, align 4
  %sub = sub nsw i32 %3, 2
  ret i32 %sub
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

declare i32 @putchar(i32 noundef) #2

attributes #0 = { noinline nounwind uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.module.flags = !{!0, !1, !2, !3, !4}
!llvm.ident = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.mustprogress"}
!8 = distinct !{!8, !7}
!9 = distinct !{!9, !7}
