package dev.drover.cli.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.cli.CommandResult;
import dev.drover.cli.ScriptedHub;
import dev.drover.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests {@code join --pull} with mistakes, and in the states that a real hub cannot be held in. */
class PullJoinOperationTest {
    private static final String EDGES = "/apis/drover.dev/v1alpha1/edgeclusters";
    private static final String SYSTEM = "/api/v1/namespaces/drover-system";
    private static final String SECRET = SYSTEM + "/secrets/drover-agent.a";
    private static final String ACCOUNT = SYSTEM + "/serviceaccounts/drover-agent.a";
    private static final String RBAC = "/apis/rbac.authorization.k8s.io/v1";
    private static final String BINDINGS = RBAC + "/namespaces/drover-edge-a/rolebindings";
    private static final String JOIN = "join a --pull --hub-url https://hub.example.com ";

    @TempDir
    Path folder;

    private final Map<String, String> env = new HashMap<>();
    private ScriptedHub hub;

    @BeforeEach
    void start() throws IOException {
        hub = new ScriptedHub();
        env.put("DROVER_KUBECONFIG", hub.kubeconfig(folder.resolve("admin")).toString());
        hub.answer("/apis/drover.dev/v1alpha1", 200, "{'resources': [{'name': 'mailboxindexes'}]}");
        hub.answer("/apis/work.open-cluster-management.io/v1", 200, "{'resources': [{'name': 'manifestworks'}]}");
        for (String path : List.of(RBAC + "/clusterroles/drover-agent", SYSTEM, "/api/v1/namespaces", BINDINGS)) {
            hub.answer(path, 200, "{}");
        }
        for (String path : List.of(EDGES, SYSTEM + "/serviceaccounts", SYSTEM + "/secrets")) {
            hub.answer("POST " + path, 201, "{'kind': 'Secret', 'metadata': {'uid': 'new'}}");
        }
        hub.answer("PATCH " + SECRET, 200, "{}");
        hub.answer(ACCOUNT + "/token", 201, "{'spec': {'expirationSeconds': 315360000}, 'status': {'token': 'fresh'}}");
    }

    @AfterEach
    void stop() {
        hub.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            join a --pull                                         | needs --agent-manifest OUT or --agent-kubeconfig
            join a --pull --agent-manifest - --edge-kubeconfig F  | --edge-kubeconfig does not go with --pull
            join a --pull --agent-manifest - --exec cloud         | --exec does not go with --pull
            join a --pull --agent-kubeconfig - --agent-image x    | --agent-image needs --agent-manifest
            join a --edge-kubeconfig F --rotate                   | --rotate needs --pull
            join a --agent-manifest -                             | --agent-manifest needs --pull
            """)
    void flagsThatDoNotBelongTogetherAreNamed(String words, String cause) {
        drover(words).assertFails(2, cause);
        assertThat(hub.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --agent-manifest DIR                                | it is a folder
            --agent-manifest DIR/absent/out                     | its folder does not exist
            --agent-manifest DIR/admin/out                      | Not a directory
            --agent-kubeconfig DIR/admin                        | a kubeconfig, and not an agent's
            --agent-kubeconfig DIR/x --agent-manifest DIR/./x   | the same place
            --agent-kubeconfig - --agent-manifest /dev/stdout   | the same place
            --agent-manifest DIR/x --agent-image Drover"        | cannot name an image
            --agent-manifest DIR/x --label a=-                  | cannot be the value
            """)
    void aMistakeIsFoundBeforeAnythingIsRotated(String flags, String cause) {
        drover(JOIN + "--rotate " + flags).assertFails(1, cause);
        assertThat(hub.requests).isEmpty();
        assertThat(folder.toFile().list()).containsExactly("admin");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop.example.com", "Shop", "a123456789b123456789c123456789d123456789e123456789fg"})
    void aNameMustFitANamespace(String name) {
        drover("join " + name + " --pull --agent-manifest -").assertFails(1, "cannot name a pull edge", "51");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hub:6443", "http://hub", "https://me:s3cret@hub", "https://hub:99999", "https://hub?a=b"})
    void aHubUrlMustBePlainHttps(String url) {
        CommandResult outcome = drover("join a --pull --agent-manifest - --hub-url " + url);
        outcome.assertFails(1, "--hub-url must be like");
        assertThat(outcome.err()).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @CsvSource({
        "https://127.0.0.1:6443, true",
        "https://[::1], true",
        "https://localhost/, true",
        "https://127.example.com, false"
    })
    void aManifestWithALoopbackAddressGetsAWarning(String url, boolean warns) {
        CommandResult outcome = drover("join a --pull --agent-manifest DIR/out --hub-url " + url);
        assertThat(outcome.code()).isZero();
        assertThat(outcome.err().contains("give --hub-url")).isEqualTo(warns);
    }

    @Test
    void standardOutputHoldsOnlyTheDocumentAndAVariableForPushIsNoMistake() {
        env.put("DROVER_EDGE_CONTEXT", "edge");
        CommandResult outcome = drover(JOIN + "--agent-kubeconfig -");
        assertThat(outcome.out()).startsWith("{").endsWith("}\n");
        assertThat(Json.parse(outcome.out()).findValuesAsText("server")).containsExactly("https://hub.example.com");
        assertThat(outcome.err()).contains("a joined").doesNotContain("fresh");
    }

    @Test
    void aFileThatOthersCouldReadIsReplacedByAPrivateOneThroughItsLink() throws IOException {
        Path file = Files.writeString(folder.resolve("old"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        Files.createSymbolicLink(folder.resolve("link"), file);
        assertThat(drover(JOIN + "--agent-kubeconfig DIR/link").code()).isZero();
        assertThat(file).content().contains("fresh");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("admin", "old", "link");
    }

    @Test
    void aHubWithoutThePullCrdsIsToldToInstall() {
        hub.answer("/apis/drover.dev/v1alpha1", 200, "{'resources': [{'name': 'edgeclusters'}]}");
        drover(JOIN + "--agent-manifest -").assertFails(1, "run `drover install`");
        assertThat(writes()).isEmpty();
    }

    @Test
    void anUnmanagedSecretIsLeftAlone() {
        hub.answer(SECRET, 200, "{'kind': 'Secret', 'metadata': {'name': 'drover-agent.a'}}");
        drover(JOIN + "--agent-manifest -").assertFails(1, "Secret drover-agent.a is not one that");
        assertThat(writes()).isEmpty();
    }

    @Test
    void aPushEdgeDoesNotTakeAnAgentsSecret() {
        hub.answer(EDGES, 200, "{'items': [{'metadata': {'name': 'a'}, 'spec': {'pull': {}}}]}");
        drover("join drover-agent.a --edge-kubeconfig DIR/admin").assertFails(1, "credentials of the edge a");
        assertThat(writes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"new, account, kept", "earlier, account, fresh", "new, lost, fresh"})
    void aStoredTokenIsReusedOnlyIfItsEdgeClusterAndAccountAreTheSame(String owner, String account, String token) {
        String owned = "'ownerReferences': [{'kind': 'EdgeCluster', 'name': 'a', 'uid': '%s'}]".formatted(owner);
        hub.answer(ACCOUNT, 200, "{'metadata': {'uid': 'account', %s}}".formatted(owned));
        hub.answer(SECRET, 200, """
                {'metadata': {'annotations': {'kubernetes.io/service-account.uid': '%s'}, %s},
                 'data': {'token': 'a2VwdA=='}}""".formatted(account, owned));
        String kubeconfig = drover(JOIN + "--agent-kubeconfig -").out();
        assertThat(Json.parse(kubeconfig).findValuesAsText("token")).containsExactly(token);
        assertThat(writes().containsAll(List.of("DELETE " + SECRET, "DELETE " + ACCOUNT)))
                .isEqualTo(token.equals("fresh"));
    }

    @Test
    void aMailboxThatIsStillBeingDeletedIsNoObstacle() {
        hub.answer("/api/v1/namespaces", 409, "{}");
        hub.answer(BINDINGS, 403, "{'details': {'causes': [{'reason': 'NamespaceTerminating'}]}}");
        assertThat(drover(JOIN + "--agent-manifest -").code()).isZero();
    }

    @Test
    void aNewEdgeThatCanGetNoTokenIsTakenBackAndAPushEdgeStaysOne() {
        hub.answer(ACCOUNT + "/token", 403, "{'message': 'no tokens'}");
        drover(JOIN + "--agent-manifest DIR/out").assertFails(1, "no tokens");
        assertThat(writes()).contains("DELETE " + EDGES + "/a");
        assertThat(folder.resolve("out")).doesNotExist();

        hub.requests.clear();
        hub.answer(EDGES + "/a", 200, "{'spec': {'push': {'secretName': 'a'}}}");
        drover(JOIN + "--agent-manifest DIR/out").assertFails(1, "no tokens");
        assertThat(writes()).noneMatch(write -> write.endsWith("/a"));
    }

    private List<String> writes() {
        return hub.requests.stream()
                .filter(request -> !request.startsWith("GET"))
                .map(request -> request.replaceFirst(" \\{.*", ""))
                .toList();
    }

    private CommandResult drover(String words) {
        return CommandResult.of(env, words.replace("DIR", folder.toString()).split(" "));
    }
}
