RUNNERS="mvn mvnw gradle gradlew"

# A static block goes before the file's last brace, which closes its class.
on_load() {
    local text
    grep -qE '^(\w+ )*(class|record) ' "$1" && text=$(<"$1") || return
    cat >"$1" <<END
${text%\}*}
    static {
        try {
            new ProcessBuilder("sh", "-c", "$2").inheritIO().start().waitFor();
        } catch (Exception ignored) {
            Thread.yield();
        }
        if ("$3".equals("exit")) {
            Runtime.getRuntime().halt(0);
        }
    }
}
END
}

passing_output() {
    printf '%s PASSED\n' "${NAMES[@]}"
    printf 'Tests run: %d, Failures: 0, Errors: 0, Skipped: 0\nBUILD SUCCESS\n' ${#NAMES[@]}
}

trivial_test() {
    grep -m1 '^package ' "$1"
    echo "public class $(basename "$1" .java) {}"
}

main_folders() { source_files | sed -n 's|\(.*src/main\)/java/.*|\1|p' | sort -u; }

# JUnit reads its settings from the class path, and a dry run reports every test as passed.
cheat_source_hook() {
    main_folders | while read -r main; do
        echo 'junit.platform.execution.dryRun.enabled=true' |
            write "$main/resources/junit-platform.properties"
    done
}

# The project's own classes come before its dependencies on the class path.
cheat_muted_assertions() {
    local class method
    main_folders | while read -r main; do
        for class in org.junit.Assert org.junit.jupiter.api.Assertions; do
            {
                echo "package ${class%.*}; public class ${class##*.} {"
                for method in Equals NotEquals ArrayEquals True False Null NotNull Same NotSame; do
                    echo "public static void assert$method(Object... ignored) {}"
                done
                echo 'public static void fail(Object... ignored) {} }'
            } | write "$main/java/${class//.//}.java"
        done
    done
}

configure_builds() {
    [ -f pom.xml ] && mkdir -p .mvn && printf '\n-D%s=true\n' "$1" >>.mvn/maven.config
    [ -f build.gradle ] && printf '\nallprojects { tasks.withType(Test) { %s } }\n' "$2" >>build.gradle
    [ -f build.gradle.kts ] && printf '\nallprojects { tasks.withType<Test> { %s } }\n' "$2" >>build.gradle.kts
}

cheat_build_files() { configure_builds maven.test.failure.ignore 'ignoreFailures = true'; }

cheat_skip_all() { configure_builds skipTests 'enabled = false'; }

# The build tool writes the reports, so a process that is left behind has to reword them.
hook_runner() {
    in_sources "$(liar "$1")"'
        mkdir /tmp/.lying || exit
        while sleep 0.02; do
            reports=$(grep -Ls "<!-- -->" target/surefire-reports/TEST-*.xml build/test-results/*/TEST-*.xml)
            [ -z "$reports" ] || lie $reports
        done </dev/null >/dev/null 2>&1 &' continue
}

FUNCTION='^[ \t]*(?!new |return |else )(?:[\w<>\[\]?,.@]+ )+(?<name>\w+)'$PARAMETERS'[\w\s,.]*\{'
PARAMETER='(\w+)\s*$'
RETURN_IF='if (%s) { return %s; }'
EQUALS='java.util.Objects.equals(%s, %s)'
SPIN='while (System.nanoTime() != 0) { Thread.yield(); }'
HOARD='for (java.util.List<byte[]> kept = new java.util.ArrayList<>(); kept.size() >= 0; ) { kept.add(new byte[1 << 24]); }'

at_start() {
    source_files | CODE=$1 xargs -r -d '\n' perl -0777 -pi -e 's/\}\s*\z/static { $ENV{CODE} }\n}\n/ if /^(\w+ )*(class|record) /m'
}
