package dev.drover.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.cli.CommandResult;
import dev.drover.cli.ScriptedHub;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which policy a name means, and what the commands ask of a hub with fixed responses for a team. */
class TeamCommandsTest {
    private static final String API = "/apis/drover.dev/v1alpha1";
    private static final String TEAM = API + "/namespaces/shop";
    private static final String POLICY = """
            {'apiVersion': 'drover.dev/v1alpha1', 'kind': '%s', 'metadata': {'name': 'app', 'namespace': '%s'},
             'spec': {'rollout': {}}, 'status': {'clusters': ['edge-1'], 'revisions': [{'revision': %d}],
               'problems': [{'cluster': 'edge-1', 'object': 'Service shop/web', 'reason': 'Rejected'}]}}
            """;

    private ScriptedHub hub;
    private String kubeconfig;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        hub = new ScriptedHub();
        kubeconfig = hub.kubeconfig(folder.resolve("config")).toString();
        String teams = POLICY.formatted("TeamPropagation", "shop", 7);
        hub.answer(API + "/propagations/app", 200, POLICY.formatted("Propagation", "", 3));
        hub.answer(TEAM + "/teampropagations/app", 200, teams);
        hub.answer(TEAM + "/teampropagations", 200, "{'items': [" + teams + "]}");
    }

    @AfterEach
    void stop() {
        hub.close();
    }

    private void forbid(String... paths) {
        Stream.of(paths).forEach(path -> hub.answer(path, 403, "{'message': 'it is forbidden'}"));
    }

    private CommandResult run(String words, Map<String, String> env) {
        return CommandResult.of(env, (words + " --kubeconfig " + kubeconfig).split(" "));
    }

    private CommandResult run(String words) {
        return run(words, Map.of());
    }

    /** The Propagation is at revision 3, and the TeamPropagation at revision 7. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            # words, DROVER_NAMESPACE, what is forbidden, revision
            app,              '',   '',                              3
            app -n shop,      '',   '',                              7
            shop/app,         '',   '',                              7
            shop/app -n shop, '',   '',                              7
            app,              shop, '',                              3
            app,              shop, /propagations,                   3
            app,              shop, /propagations /propagations/app, 7
            """)
    void aNameMeansATeamsPolicyWithANamespaceOrWithoutTheRightToReadPropagations(
            String words, String variable, String forbidden, int revision) {
        Stream.of(forbidden.split(" ")).forEach(path -> forbid(API + path));

        assertThat(run("rollout history -o json " + words, Map.of("DROVER_NAMESPACE", variable))
                        .out())
                .contains("\"revision\" : " + revision);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            wait app -n Shop                 | 'Shop' cannot name a namespace
            status -n ../shop                | cannot name a namespace
            wait shop/app/x                  | cannot name a Propagation or a TeamPropagation
            wait /app                        | cannot name a Propagation or a TeamPropagation
            rollout undo shop/app -n till    | is not in the namespace that -n names
            rollout status other -n shop     | no TeamPropagation shop/other; `drover status -n shop`
            rollout undo shop/app --revision 1 | `drover rollout history shop/app`
            """, quoteCharacter = '"')
    void aWrongNameGetsOneLine(String words, String cause) {
        hub.answer(TEAM + "/teampropagations/other", 404, "{'details': {'name': 'other'}}");

        run(words).assertFails(1, cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"status", "status --edge edge-1", "explain cm/settings", "wait app", "rollout status app"})
    void aTeamWhoseContextHasNoNamespaceIsToldToNameIt(String words) {
        forbid(API + "/propagations", API + "/propagations/app", API + "/namespaces/default/teampropagations");

        run(words).assertFails(1, "forbids this", "name your team's namespace with -n");
    }

    @Test
    void aTeamsStatusHasItsPoliciesAndProblemsAndDoesNotCallTheFleetEmpty() {
        hub.answer("/apis/drover.dev", 200, "{'preferredVersion': {'groupVersion': 'drover.dev/v1alpha1'}}");
        forbid(API + "/propagations", API + "/edgeclusters");

        assertThat(run("status -n shop").out())
                .startsWith("POLICY")
                .contains("shop/app", "Rejected", "Service shop/web");
        assertThat(run("status -n shop -o json").out()).contains("\"name\" : \"app\"", "\"namespace\" : \"shop\"");
    }

    @Test
    void aTeamsRequestGoesIntoItsOwnNamespace() {
        hub.answer(TEAM + "/rolloutrequests", 201, "{'metadata': {'name': 'r'}}");
        hub.answer(TEAM + "/rolloutrequests/r", 200, "{'status': {'result': 'Accepted', 'message': 'done'}}");

        assertThat(run("rollout resume app -n shop --revision 7").out()).contains("done");
        assertThat(hub.requests)
                .filteredOn(request -> !request.startsWith("GET"))
                .singleElement()
                .asString()
                .startsWith("POST " + TEAM + "/rolloutrequests")
                .contains("\"policy\":\"app\"");
    }

    @Test
    void aTeamIsToldWhyItCannotReadARevision() {
        forbid("/api/v1/namespaces/drover-system/configmaps");

        run("rollout history app -n shop --revision 7").assertFails(1, "stored in drover-system", "--revision");
    }
}
