package dev.drover.pull.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.KubeClient;
import dev.drover.ledger.Gzip;
import dev.drover.ledger.Ledger;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.ManifestWork;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Stores the last complete mailbox in Secrets on the edge: each ManifestWork under its hash, and then the index, so
 * that a crash leaves the old set or the new. It is a stored format. Only the queue {@code mailbox} writes it.
 */
public final class OfflineMailboxStore {
    public static final String LABEL = "drover.dev/cache";
    private static final String INDEX_ID = "drover.dev/index";
    private static final String REFUSED = "drover.dev/refused";
    private static final String KEY = "gzip";
    private static final String SECRETS = ApiPaths.collection("v1", "secrets", Ownership.SYSTEM_NAMESPACE);

    /** A Secret holds 1 MiB, and a work a little more. */
    private static final int PIECE_BYTES = 768 * 1024;

    private static final int MAX_UNPACKED = 64 << 20;

    private final KubeClient server;
    private final String edge;

    /** The pieces of each work that has been packed. */
    private final Map<String, Integer> pieces = new ConcurrentHashMap<>();

    public OfflineMailboxStore(KubeClient server, String edge) {
        this.server = server;
        this.edge = edge;
    }

    /** The Secret in which an agent keeps what it has learnt of the gateway's address. */
    public static String gatewayAddressSecret(String edge) {
        return "gateway." + edge;
    }

    private String indexSecret() {
        return "mailbox." + edge;
    }

    private String name(String hash, int piece) {
        return indexSecret() + "." + hash + "-" + piece;
    }

    private static String path(String name) {
        return SECRETS + "/" + ApiPaths.escape(name);
    }

    private ApiRequest listing() {
        return ApiRequest.get(SECRETS + "?labelSelector=" + ApiPaths.escape(LABEL + "=" + edge));
    }

    /** The index alone. Empty if there is none, or the edge does not answer in time. */
    public CompletableFuture<Optional<MailboxIndex>> readIndex(Duration timeout) {
        return server.get(path(indexSecret()), timeout)
                .thenApply(response -> unpack(bytes(response.json())).flatMap(MailboxIndex::read));
    }

    /** Whether the index's Secret says that the hub has refused the agent since the Secret was written. */
    CompletableFuture<Boolean> isMarkedRefused() {
        return server.send(ApiRequest.get(path(indexSecret())).forMetadata())
                .thenApply(response -> response.ifFound()
                        .filter(head -> !Ownership.annotation(head, REFUSED).isEmpty())
                        .isPresent());
    }

    /** Without a stored index there is nothing to apply, and so nothing to mark. */
    CompletableFuture<Void> markRefused(boolean isRefused) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putObject("annotations").put(REFUSED, isRefused ? "true" : null);
        return server.send(ApiRequest.mergePatch(path(indexSecret()), patch).forMetadata())
                .thenAccept(ApiResponse::ifFound);
    }

    /** Empty if no mailbox is stored, or it is damaged. Fails if the edge does not answer. */
    CompletableFuture<Optional<MailboxSnapshot>> read() {
        return server.send(listing()).thenApply(response -> {
            Map<String, JsonNode> secrets = byName(response);
            JsonNode head = secrets.getOrDefault(indexSecret(), MissingNode.getInstance());
            return unpack(bytes(head)).flatMap(MailboxIndex::read).flatMap(index -> {
                ValueInterner interner = new ValueInterner();
                Map<String, ManifestWork> works = new HashMap<>();
                for (MailboxIndex.WorkRef entry : index.works()) {
                    unpack(joined(secrets, entry.hash()))
                            .map(spec -> ManifestWork.read(Json.object().set("spec", spec), null, interner))
                            .ifPresent(work -> works.put(entry.name(), work));
                }
                String id = Ownership.annotation(head, INDEX_ID);
                return new ObservedMailbox(works, new MailboxIndex.Stored(id, 0, index)).complete();
            });
        });
    }

    private static Map<String, JsonNode> byName(ApiResponse listing) {
        Map<String, JsonNode> secrets = new HashMap<>();
        JsonNode items = listing.orThrow().path("items");
        items.forEach(secret -> secrets.put(secret.at("/metadata/name").asText(), secret));
        return secrets;
    }

    private byte[] joined(Map<String, JsonNode> secrets, String hash) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        IntStream.iterate(0, piece -> secrets.containsKey(name(hash, piece)), piece -> piece + 1)
                .forEach(piece -> all.writeBytes(bytes(Objects.requireNonNull(secrets.get(name(hash, piece))))));
        return all.toByteArray();
    }

    private static byte[] bytes(JsonNode secret) {
        return Base64.getDecoder().decode(secret.path("data").path(KEY).asText());
    }

    private static Optional<JsonNode> unpack(byte[] bytes) {
        return Gzip.unpack(bytes, MAX_UNPACKED).map(Json::tryParse);
    }

    /**
     * Writes the Secrets that the edge lacks for this mailbox, and then deletes all others.
     *
     * @param trustsExisting whether an existing Secret can be assumed to be undamaged
     */
    CompletableFuture<Void> write(MailboxSnapshot snapshot, boolean trustsExisting) {
        return listMetadata().thenCompose(present -> {
            Set<String> spare = new HashSet<>(present.keySet());
            CompletableFuture<Void> done = CompletableFuture.completedFuture(null);
            pieces.keySet()
                    .retainAll(snapshot.works().stream().map(ManifestWork::hash).collect(Collectors.toSet()));
            for (ManifestWork work : snapshot.works()) {
                done = done.thenCompose(earlier -> write(work, trustsExisting ? present.keySet() : Set.of(), spare));
            }
            spare.remove(indexSecret());
            String storedId = Ownership.annotation(present.getOrDefault(indexSecret(), Json.object()), INDEX_ID);
            if (!trustsExisting || !storedId.equals(snapshot.id())) {
                done = done.thenCompose(earlier ->
                        put(indexSecret(), Gzip.pack(Json.write(snapshot.index().spec())), snapshot.id()));
            }
            return done.thenCompose(earlier -> delete(spare));
        });
    }

    private CompletableFuture<Void> write(ManifestWork work, Set<String> present, Set<String> spare) {
        Supplier<byte[]> packed = () -> Gzip.pack(Json.write(ManifestWork.spec(work.manifests())));
        int count = pieces.computeIfAbsent(work.hash(), hash -> (packed.get().length + PIECE_BYTES - 1) / PIECE_BYTES);
        List<String> names = IntStream.range(0, count)
                .mapToObj(piece -> name(work.hash(), piece))
                .toList();
        names.forEach(spare::remove);
        CompletableFuture<Void> done = CompletableFuture.completedFuture(null);
        if (!present.containsAll(names)) {
            byte[] bytes = packed.get();
            for (int piece = 0; piece < count; piece++) {
                String name = names.get(piece);
                byte[] part = Arrays.copyOfRange(
                        bytes, piece * PIECE_BYTES, Math.min(bytes.length, (piece + 1) * PIECE_BYTES));
                done = done.thenCompose(earlier -> put(name, part, ""));
            }
        }
        return done;
    }

    CompletableFuture<Void> erase() {
        return delete(Set.of(gatewayAddressSecret(edge)))
                .thenCompose(deleted -> listMetadata())
                .thenCompose(present -> delete(present.keySet()));
    }

    private CompletableFuture<Map<String, JsonNode>> listMetadata() {
        return server.send(listing().forMetadataOfItems()).thenApply(OfflineMailboxStore::byName);
    }

    /** A failure's message has the Secret's data masked, since the edge may quote what was sent. */
    private CompletableFuture<Void> put(String name, byte[] bytes, String id) {
        ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
        ObjectNode metadata =
                secret.putObject("metadata").put("name", name).put("namespace", Ownership.SYSTEM_NAMESPACE);
        metadata.putObject("labels").put(LABEL, edge);
        if (!id.isEmpty()) {
            metadata.putObject("annotations").put(INDEX_ID, id);
        }
        secret.putObject("data").put(KEY, Base64.getEncoder().encodeToString(bytes));
        ApiRequest apply = ApiRequest.apply(path(name), secret).forMetadata();
        return server.send(apply)
                .thenCompose(response -> Ledger.retryWithSystemNamespace(server, apply, response))
                .thenAccept(response -> {
                    if (!response.isOk()) {
                        String sent = secret.at("/data/" + KEY).asText();
                        throw new DroverException(response.message().replace(sent, "***"));
                    }
                });
    }

    private CompletableFuture<Void> delete(Set<String> names) {
        CompletableFuture<Void> done = CompletableFuture.completedFuture(null);
        for (String name : new TreeSet<>(names)) {
            done = done.thenCompose(earlier -> server.send(ApiRequest.delete(path(name))))
                    .thenAccept(ApiResponse::ifFound);
        }
        return done;
    }
}
