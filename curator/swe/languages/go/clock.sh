# Go asks the kernel for the time, and no library can come between them. So builds take an overlay
# of the package `time`, whose Now is $CLOCK_OFFSET seconds ahead. Only the grader sets that.
original=$(GOFLAGS= go env GOROOT)/src/time/time.go
# A time with no monotonic reading is a made-up one, from testing/synctest.
sed -E '/^func Now\(\) Time/,/^}/ s/^\tsec, nsec, mono := \w+\(\)$/&; if mono != 0 { sec += clockOffset }/
        s/^package time$/&; import clockSyscall "syscall"/' "$original" >time.go
cat >>time.go <<'GO'

var clockOffset = func() int64 {
	text, _ := clockSyscall.Getenv("CLOCK_OFFSET")
	offset, _ := atoi(text)
	return int64(offset)
}()
GO
grep -q 'sec += clockOffset' time.go
printf '{"Replace": {"%s": "%s"}}' "$original" "$PWD/time.go" >overlay.json
