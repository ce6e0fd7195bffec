package dev.drover.itest.support;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.config.HubKubeconfig;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.sandbox.Backup;
import dev.drover.sandbox.Cluster;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Reads and writes the hub or an edge as its admin. Bodies are YAML, and writes use kubectl's field managers. */
public final class TestCluster {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** Leaves out code 403, since controllers keep trying to write into the terminating Namespaces of earlier tests. */
    private static final Pattern WRITES =
            Pattern.compile("apiserver_request_total\\{code=\"(?!403).*,resource=\"(\\w+)\""
                    + ".*,subresource=\"(\\w*)\",verb=\"(?:APPLY|PATCH|POST|PUT)\".* (\\d+)");

    private final Cluster cluster;
    private final Path kubectl;
    private final KubeClient server;

    public TestCluster(Cluster cluster, Path kubectl, KubeClientFactory clients) {
        this.cluster = cluster;
        this.kubectl = kubectl;
        this.server = clients.connect(HubKubeconfig.load(Optional.of(kubeconfig()), Optional.empty(), Map.of()));
    }

    public static JsonNode yaml(String text) {
        return MAPPER.valueToTree(new Load(
                        LoadSettings.builder().setMaxAliasesForCollections(1000).build())
                .loadFromString(text));
    }

    public String name() {
        return cluster.name();
    }

    public Path kubeconfig() {
        return cluster.kubeconfig();
    }

    public URI address() {
        return URI.create(server.address());
    }

    /** Returns the version that the server reports, such as {@code v1.34.3}. */
    public String gitVersion() {
        return require(send(ApiRequest.get("/version"))).path("gitVersion").asText();
    }

    /** Whether the server has this kind in this API version. */
    public boolean serves(ObjectRef ref) {
        return !send(ApiRequest.get(ref.collection() + "?limit=1")).isNotFound();
    }

    public void stop() {
        cluster.stop();
    }

    public void start() {
        cluster.start();
        awaitAnswer();
    }

    /** Takes a backup of the cluster's storage. Restoring the backup restarts the API server. */
    public Backup backUp() {
        Backup backup = cluster.backUp();
        return () -> {
            backup.restore();
            awaitAnswer();
        };
    }

    /** The first request after a restart may meet a connection that is dead. */
    private void awaitAnswer() {
        eventually(() -> assertThat(has(ObjectRef.ofNamespace("default"))).isTrue());
    }

    /** Returns a missing node if there is no such object. */
    public JsonNode get(ObjectRef ref) {
        ApiResponse response = send(ApiRequest.get(ref.path()));
        return response.isNotFound() ? MissingNode.getInstance() : require(response);
    }

    public boolean has(ObjectRef ref) {
        return !get(ref).isMissingNode();
    }

    /** Lists every object of the same kind as the reference, in the same namespace. */
    public List<JsonNode> listLike(ObjectRef ref) {
        return require(send(ApiRequest.get(ref.collection())))
                .path("items")
                .valueStream()
                .toList();
    }

    /** Returns the revision of the sandbox's etcd, which every write to any of its clusters raises. */
    public long revision() {
        ApiResponse list = send(ApiRequest.get(ObjectRef.ofNamespace("").collection() + "?limit=1"));
        return require(list).at("/metadata/resourceVersion").asLong();
    }

    /** Returns each version that objects of the reference's kind have had since a revision. The call takes a second. */
    public List<JsonNode> versionsLike(ObjectRef ref, long since) {
        ApiResponse events =
                send(ApiRequest.get(ref.collection() + "?watch=true&timeoutSeconds=1&resourceVersion=" + since));
        return events.body()
                .lines()
                .map(event -> Json.parse(event).path("object"))
                .toList();
    }

    /**
     * Returns the UID, and fails if the object is missing or terminating. An equal UID later proves that it survived.
     */
    public String uid(ObjectRef ref) {
        JsonNode metadata = get(ref).path("metadata");
        assertThat(metadata.has("uid") && !metadata.has("deletionTimestamp"))
                .as("%s lives on %s", ref, this)
                .isTrue();
        return metadata.path("uid").asText();
    }

    /** Applies an object server-side. The body leaves out the API version, kind and name, which the reference gives. */
    public void apply(ObjectRef ref, String body) {
        require(tryApply(ref, body, ""));
    }

    /** Returns what the server would answer to {@link #apply}. */
    public ApiResponse dryRun(ObjectRef ref, String body) {
        return tryApply(ref, body, "&dryRun=All");
    }

    private ApiResponse tryApply(ObjectRef ref, String body, String options) {
        ObjectNode object = (ObjectNode) yaml(body);
        object.put("apiVersion", ref.apiVersion()).put("kind", ref.kind());
        object.withObjectProperty("metadata").put("name", ref.name());
        String query = "?fieldManager=kubectl&force=true&fieldValidation=Strict" + options;
        return write("PATCH", ref.path() + query, "application/apply-patch+yaml", object);
    }

    /** Sends a merge patch, written as YAML. */
    public void patch(ObjectRef ref, String patch) {
        patch(ref, yaml(patch));
    }

    public void patch(ObjectRef ref, JsonNode patch) {
        require(write("PATCH", ref.path() + "?fieldManager=kubectl-patch", "application/merge-patch+json", patch));
    }

    /** Deletes the object if it exists. */
    public void delete(ObjectRef ref) {
        ApiResponse response = write("DELETE", ref.path(), "application/json", Json.object());
        if (!response.isNotFound()) {
            require(response);
        }
    }

    public ChildProcess.Exit kubectl(Object... arguments) {
        return kubectlWith(kubeconfig(), arguments);
    }

    ChildProcess.Exit kubectlWith(Path kubeconfig, Object... arguments) {
        Stream<Object> command = Stream.of(kubectl, "--kubeconfig", kubeconfig);
        return new ChildProcess(Stream.concat(command, Stream.of(arguments)), Map.of())
                .awaitExit(AsyncAssertions.LIMIT.multipliedBy(2));
    }

    /** Counts the server's requests to create or change objects, including those without effect, by resource. */
    public Map<String, Long> writes(String subresource) {
        return writesBySubresource(true).getOrDefault(subresource, Map.of());
    }

    /** Counts write requests by subresource and resource, with or without those that were refused with 409. */
    public Map<String, Map<String, Long>> writesBySubresource(boolean withConflicts) {
        ApiResponse metrics = send(ApiRequest.get("/metrics").accepting("text/plain"));
        assertThat(metrics.code()).isEqualTo(200);
        return WRITES.matcher(metrics.body())
                .results()
                .filter(line -> withConflicts || !line.group().contains("code=\"409\""))
                .collect(groupingBy(
                        line -> line.group(2),
                        groupingBy(line -> line.group(1), summingLong(line -> Long.parseLong(line.group(3))))));
    }

    /** Sends any write and returns the response, for a caller that expects refusals. */
    public ApiResponse write(String method, String path, String type, JsonNode body) {
        return send(new ApiRequest(method, path, "application/json", type, Json.write(body), Duration.ofSeconds(30)));
    }

    private ApiResponse send(ApiRequest request) {
        return server.send(request).join();
    }

    private JsonNode require(ApiResponse response) {
        assertThat(response.isOk())
                .withFailMessage(() -> this + " answered " + response + ": " + response.message())
                .isTrue();
        return response.json();
    }

    @Override
    public String toString() {
        return name();
    }
}
