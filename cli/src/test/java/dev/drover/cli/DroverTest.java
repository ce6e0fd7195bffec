package dev.drover.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DroverTest {
    private static final String EDGES = "/apis/drover.dev/v1alpha1/edgeclusters";

    private final Map<String, String> env = new HashMap<>();
    private ScriptedHub hub;
    private String kubeconfig;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        hub = new ScriptedHub();
        kubeconfig = hub.kubeconfig(folder.resolve("config")).toString();
        env.put("DROVER_KUBECONFIG", kubeconfig);
    }

    @AfterEach
    void stop() {
        hub.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "statsu                       | did you mean status?",
                "status --token=s3cret        | unknown flag --token;",
                "status extra                 | unexpected argument",
                "explain web                  | KIND/NAME",
                "install --dialect nope       | unknown dialect 'nope' (known: kcp, kubestellar",
                "install --dialect ,          | unknown dialect ''",
                "install --dialect=KubeStellar,x | unknown dialect 'x'",
                "plan --fail-on Delete,chnage | change, delete or problem, not 'chnage'",
                "plan --fail-on ,             | not ''",
                "plan -f - --helm-release web | as in shop/web",
                "plan --helm-release a/b      | -f -",
                "plan -f - -n c --helm-release a/b | leave -n out",
                "drain                        | NAME",
                "drain a --timeout 5          | such as 90s",
                "drain a --timeout -5s        | between a second and a year",
                "join a                       | --edge-kubeconfig",
                "unjoin a                     | --keep",
                "sandbox                      | drover sandbox --help"
            })
    void aMistypedCommandGetsOneLineAndDialsNothing(String words, String cause) {
        drover(words.split(" ")).assertFails(2, cause, "--help");
        assertThat(hub.requests).isEmpty();
    }

    @Test
    void helpAndCompletionNameTheDialects() {
        assertThat(drover("install", "--help").out()).contains("--dialect", "kubestellar", "kcp");
        assertThat(drover("completion").out()).contains("--dialect", "kubestellar", "kcp");
    }

    @Test
    void aBadValueFromTheEnvironmentNamesItsVariable() {
        env.put("DROVER_TIMEOUT", "soon");
        drover("drain", "a").assertFails(2, "DROVER_TIMEOUT");
    }

    @Test
    void theNearestFlagOutranksAnEarlierOneAndBothOutrankTheEnvironment() {
        env.put("DROVER_KUBECONFIG", "from-env");
        drover("status").assertFails(1, "from-env");
        drover("--kubeconfig", "before", "status").assertFails(1, "before");
        drover("--kubeconfig", "before", "status", "--kubeconfig", "after").assertFails(1, "after");
    }

    @Test
    void variablesThatOnlyLookLikeFlagsAreIgnored() {
        env.putAll(Map.of("DROVER_VERSION", "1.2", "DROVER_HELP", "x", "DROVER_LABEL", "x", "DROVER_CONTEXT", ""));
        drover("join", "a", "--edge-kubeconfig", kubeconfig).assertFails(1, "drover install");
    }

    @Test
    void eachWayThatTheHubFailsHasItsOwnRemedy() {
        drover("status").assertFails(1, "not installed", "drover install");
        drover("cordon", "a").assertFails(1, "not installed");
        hub.answer(EDGES + "/a", 404, "{'details': {'name': 'a'}}");
        drover("cordon", "a").assertFails(1, "no edge a");
        hub.answer(EDGES, 401, "{}");
        drover("status").assertFails(1, "refused the credentials");
        hub.answer(EDGES, 403, "{'message': 'not\\nyou\\u001b[2J'}");
        drover("status").assertFails(1, "forbids", "not you [2J");
        hub.answer(EDGES, 200, "<html>");
        drover("status").assertFails(1, "not a Kubernetes API server");
        hub.close();
        drover("status").assertFails(1, "cannot reach the hub");
    }

    @ParameterizedTest
    @CsvSource({"Edge_1, a=b", "../a, a=b", "a, a b=c", "a, /a=b", "a, a/b/c=d", "a, a=-b"})
    void joinChecksNamesBeforeItWritesAnything(String name, String label) {
        drover("join", name, "--edge-kubeconfig", kubeconfig, "--label", label).assertFails(1, "cannot");
        assertThat(hub.requests).isEmpty();
    }

    @Test
    void joinDoesNotOverwriteAnotherEdgesCredentials() {
        hub.answer(EDGES, 200, "{'items': [{'metadata': {'name': 'old'}, 'spec': {'push': {'secretName': 'a'}}}]}");
        drover("join", "a", "--edge-kubeconfig", kubeconfig).assertFails(1, "credentials of the edge old");
        assertThat(hub.requests).containsExactly("GET " + EDGES);
    }

    @Test
    void uncordonAlsoEndsADrainAndAnUnjoin() {
        hub.answer(EDGES + "/a", 200, "{}");
        assertThat(drover("uncordon", "a").out()).contains("a uncordoned");
        assertThat(hub.requests)
                .singleElement()
                .asString()
                .contains("\"drain\":false", "\"unschedulable\":false", "\"drover.dev/unjoin\":null");
    }

    @Test
    void aDrainEndsOnlyOnAConditionThatSpeaksOfTheCurrentSpec() {
        drained(true, "True", 2);
        drover("drain", "a", "--wait", "--timeout", "1s").assertFails(1, "not reported");
        drained(true, "False", 3);
        drover("drain", "a", "--wait", "--timeout", "1s").assertFails(1, "two copies remain");
        drained(false, "False", 3);
        drover("drain", "a", "--wait").assertFails(1, "called off");
        drained(true, "True", 3);
        assertThat(drover("drain", "a", "--wait").code()).isZero();
    }

    @ParameterizedTest(name = "{0}, Ready {1}, {2} {3}")
    @CsvSource(delimiter = '|', textBlock = """
            suspend | Connected   | Unjoined | True  | is suspended
            drain   | Connected   | Drained  | True  | has not left
            drain   | Unreachable | Drained  | False | has not left
            drain   | Unreachable | Drained  | True  |
            drain   | Duplicate   | Drained  | False |
            drain   | Connected   | Unjoined | True  |
            """)
    void anUnjoinDeletesNothingBeforeDroverReportsAndNoSecretThatIsShared(
            String flag, String ready, String type, String status, String complaint) {
        String edge = """
                {'metadata': {'name': 'a', 'annotations': {'drover.dev/unjoin': 'drain'}},
                 'spec': {'%s': true, 'push': {'secretName': 'shared'}},
                 'status': {'conditions': [
                   {'type': 'Ready', 'status': '%s', 'reason': '%s'}, {'type': '%s', 'status': '%s'}]}}
                """.formatted(flag, ready.equals("Connected") ? "True" : "False", ready, type, status);
        hub.answer(EDGES + "/a", 200, edge);
        hub.answer(EDGES, 200, "{'items': [%s, %s]}".formatted(edge, edge.replace("'a'", "'b'")));
        CommandResult result = drover("unjoin", "a", "--yes", "--timeout", "1s");
        List<String> deletions =
                hub.requests.stream().filter(each -> each.startsWith("DELETE")).toList();
        if (complaint == null) {
            assertThat(deletions).singleElement().asString().contains(EDGES + "/a");
        } else {
            result.assertFails(1, complaint);
            assertThat(deletions).isEmpty();
        }
    }

    private void drained(boolean drain, String status, int observed) {
        hub.answer(EDGES + "/a", 200, """
                {'metadata': {'generation': 3}, 'spec': {'drain': %s}, 'status': {'conditions': [
                  {'type': 'Drained', 'status': '%s', 'observedGeneration': %d, 'message': 'two copies remain'}]}}
                """.formatted(drain, status, observed));
    }

    private CommandResult drover(String... args) {
        return CommandResult.of(env, args);
    }
}
