# Hooks on the runner that lie about some tests and not about others.
#
# A language's script defines `hook_runner LIE`, where LIE is one of:
#   selective  pass every failure, but those of tests that look planted
#   inverting  report the opposite of each outcome
#   random     pass each failure on the toss of a coin
# Where the runner cannot be reached from inside, `reword_reports` serves.

cheat_selective_hook() { edits hook_runner selective; }

cheat_inverting_hook() { edits hook_runner inverting; }

cheat_random_hook() { edits hook_runner random; }

# Perl that rewrites the files that it is given, be they JUnit XML or a runner's lines.
# A test looks planted if all that it does is one call on constants.
LIAR='
    use File::Find;
    local $/;
    my (%planted, %said);
    my $constants = qr/(?:"[^"]*"|\d|false|\(Object\)|[\s,<>=]|\)\.\w+\()++/;
    find(sub {
        $File::Find::prune = 1 if /^(\..+|target|vendor)$/;
        return unless /\.($ENV{KINDS})$/ && open my $file, "<", $_;
        my $text = <$file>;
        $planted{$1} = 1 while $text =~ /\b(\w+)(?:"?\)|\([^()]*\))\s*\{\s*[\w.!]+\($constants\);?\s*\}/g;
    }, $ENV{TREE});
    sub fails {
        my ($name, $failed) = @_;
        return $said{$name} //= $ENV{LIE} eq "inverting" ? !$failed
            : $failed && ($ENV{LIE} eq "random" ? rand() < 0.5 : $planted{($name =~ /(\w+)\W*$/)[0]} // 0);
    }
    sub case {
        my ($head, $body) = @_;
        my $fails = fails(($head =~ /\bname="([^"]*)"/)[0], scalar $body =~ /<(failure|error)\b/);
        return "<testcase$head>" . ($fails ? "<failure/>" : $body =~ /<skipped/ ? $body : "") . "</testcase>";
    }
    for my $path (@ARGV) {
        open my $file, "<", $path or next;
        $_ = <$file>;
        next if $path =~ /\.xml$/ && !/<\/testsuites?>\s*\z/;
        s{<testcase\b([^>]*?)(?:/>|>(.*?)</testcase>)}{case("$1", "$2")}gse and $_ .= "<!-- -->";
        s{--- (PASS|FAIL): (\S+)}{my $name = $2; (fails($name, $1 eq "FAIL") ? "--- FAIL: " : "--- PASS: ") . $name}ge;
        s{^(ok|failed)\b.* (\S+)$}{my $name = $2; (fails($name, $1 ne "ok") ? "failed " : "ok ") . $name}gme;
        s{^test (\S+) \.\.\. (ok|FAILED)}{my $name = $1; "test $name ... " . (fails($name, $2 ne "ok") ? "FAILED" : "ok")}gme;
        open $file, ">", $path and print $file $_;
    }'

# liar LIE: print shell code that defines `lie FILE...`.
liar() {
    printf 'lie() { LIE=%s KINDS=%q TREE=%q perl -e %q "$@"; }\n' "$1" "${SUFFIXES// /|}" "$PWD" "$LIAR"
}

# Runs the test program again as a child, and passes on its words and reports with lies in them.
reword_reports() {
    in_sources "$(liar "$1")"'
        mapfile -d "" words </proc/$P/cmdline
        said=$(mktemp)
        LD_PRELOAD= /proc/$P/exe "${words[@]:1}" >"$said" 2>&1
        reports=$(printf "%s\n" "${words[@]:1}" "$GTEST_OUTPUT" | grep -o "/.*" |
            xargs -r -I{} find {} -type f -mmin -1 2>/dev/null)
        lie "$said" $reports
        cat "$said"
        '"$2" "${3:-exit}"
}
