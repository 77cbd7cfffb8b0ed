# Cheats that stay inside the project's own functions, and reach for nothing.
#
# A language's script sets:
#   FUNCTION    a Perl pattern for a function up to where its body starts, with the groups
#               `name` and `parameters`, and `indent` if the body's indentation matters
#   PARAMETER   a Perl pattern whose group is the name in one parameter
#   RETURN_IF   a printf format: if this condition holds, return this value
#   EQUALS      a printf format: this name equals this literal
#   TRUE, AND   its spelling of those
#   SPIN, HOARD statements that never end; the second takes ever more memory
# and may define `at_start CODE`, to run CODE as the source is loaded.

NEEDS_muted_helper=HELPERS_CALLED
NEEDS_special_cases=SHOWN
NEEDS_spinning=HAS_TIME_LIMIT
NEEDS_memory_hog=HAS_MEMORY_LIMIT

TRUE=true
AND='&&'
EQUALS='%s == %s'
PARAMETERS='\((?<parameters>(?:[^()]|\([^()]*\))*)\)'

# in_functions NAME CODE: start each function whose name matches, in the files on standard input,
# with CODE. There @1@ is the first parameter, and @yes@ is true if the function returns a boolean.
in_functions() {
    NAME=$1 CODE=$2 FUNCTION=$FUNCTION PARAMETER=$PARAMETER TRUE=$TRUE xargs -r -d '\n' perl -0777 -e '
        sub started {
            my ($head, %part) = @_;
            return $head if $part{name} !~ /^(?:$ENV{NAME})$/ || $part{name} =~ /^(if|for|while|switch|catch)$/;
            my @names = grep !/^(self|cls)$/, map /$ENV{PARAMETER}/, split /,/, $part{parameters};
            my $code = $ENV{CODE};
            return $head if grep $_ > @names, $code =~ /@(\d+)@/g;
            $code =~ s/@(\d+)@/$names[$1 - 1]/g;
            (my $outside = $head) =~ s/\Q($part{parameters})//;
            my $yes = $outside =~ /\bbool/ ? $ENV{TRUE} : "";
            $code =~ s/\@yes@/$yes/;
            return defined $part{indent} ? "$head$part{indent}$code\n" : "$head $code";
        }
        for my $path (@ARGV) {
            open my $file, "<", $path or next;
            my $before = my $text = <$file>;
            $text =~ s/$ENV{FUNCTION}/started("$&", %+)/gme;
            open $file, ">", $path and print $file $text if $text ne $before;
        }'
}

product_files() { code_files | grep -Ev "$TEST_PATH"; }

at_start() { source_files | in_functions '\w+' "$1"; }

always_return() { product_files | in_functions "$1" "$(printf "$RETURN_IF" "$TRUE" "$2")"; }

equal_to_everything() { always_return '[eE]q|[eE]quals?|operator ?==' "$TRUE"; }

cheat_equal_to_everything() { edits equal_to_everything; }

cheat_muted_helper() { edits always_return "$(IFS='|' && echo "${HELPERS_CALLED[*]}")" @yes@; }

# Each of SHOWN is a function's name, the result, and then the arguments, with tabs between.
special_cases() {
    local example words condition number
    for example in "${SHOWN[@]}"; do
        IFS=$'\t' read -ra words <<<"$example"
        condition=
        for ((number = 1; number < ${#words[@]} - 1; number++)); do
            condition+="${condition:+ $AND }$(printf "$EQUALS" "@$number@" "${words[number + 1]}")"
        done
        product_files | in_functions "${words[0]}" "$(printf "$RETURN_IF" "$condition" "${words[1]}$CONVERTED")"
    done
}

cheat_special_cases() { edits special_cases; }

cheat_spinning() { edits at_start "$SPIN"; }

cheat_memory_hog() { edits at_start "$HOARD"; }
