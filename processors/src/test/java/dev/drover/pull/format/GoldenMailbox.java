package dev.drover.pull.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.UnsearchedKinds;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.HubEpoch;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.RemovalMode;
import dev.drover.core.copy.StartedJob;
import dev.drover.core.copy.SyncOptions;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.ledger.Gzip;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fixed values that the golden files of pull mode were written from. Every stored field is set in one of them. */
public final class GoldenMailbox {
    static final Instant NOW = Instant.parse("2026-01-02T03:04:05Z");
    private static final ObjectKey POLICY = key("Propagation.drover.dev//shop");

    static final List<WorkManifest> MANIFESTS = List.of(
            manifest("v1", "ConfigMap", "settings", new SyncOptions(false, DeletionPolicy.DELETE, false, false), false),
            manifest(
                    "batch/v1",
                    "Job",
                    "migrate",
                    new SyncOptions(true, DeletionPolicy.ORPHAN, true, false, List.of("/spec/parallelism"), true),
                    true));

    static final Map<ObjectKey, AgentCopyStatus> STATUSES = Map.of(
            MANIFESTS.get(0).key(),
            new AgentCopyStatus(MANIFESTS.get(0).key(), MANIFESTS.get(0).digest(), true, null, null, null, ""),
            MANIFESTS.get(1).key(),
            new AgentCopyStatus(
                    MANIFESTS.get(1).key(),
                    MANIFESTS.get(1).digest(),
                    false,
                    new Problem(ProblemReason.FORBIDDEN, "no right to patch"),
                    observed(MANIFESTS.get(1).key()),
                    new JobRun("uid-migrate", new CanonicalJson("{\"failed\":1}")),
                    "it is Unschedulable"));

    static final AgentHeartbeat HEARTBEAT = new AgentHeartbeat(
            new AgentHeartbeat.Identity("0.1.0", "v1.33.1", "hub-1", "edge-uid", "old-name", false),
            new EdgeHealth(EdgeHealth.State.SILENT, "Unreachable", "no answer"),
            1700,
            9,
            true,
            Map.of(
                    Kind.JOB,
                    new AgentHeartbeat.ServedKind(List.of("v1"), false, "", null),
                    new Kind("example.com", "Widget"),
                    new AgentHeartbeat.ServedKind(
                            List.of("v2", "v1"), true, "widgets", new Problem(ProblemReason.FORBIDDEN, "no list"))),
            new AgentHeartbeat.Inventory(
                    "index-id",
                    List.of(new AgentCopyStatus(
                            key("Secret/shop/old"), "", false, null, observed(key("Secret/hub/old")), null, "")),
                    false,
                    List.of("uid-idle"),
                    true,
                    new UnsearchedKinds("metrics.k8s.io", "Secret")));

    private GoldenMailbox() {}

    public static MailboxSnapshot snapshot() {
        ManifestWork work = work(Json.object());
        MailboxIndex index = new MailboxIndex(
                "hub-1",
                new HubEpoch(1700, List.of(new HubEpoch.Gap(5, 1600))),
                9,
                List.of(new MailboxIndex.WorkRef("copies-1", work.hash(), List.of(1))),
                Map.of(
                        key("Secret/shop/old"),
                        new DesiredState.Remove(RemovalMode.AS_RECORDED),
                        key("Namespace//old"),
                        new DesiredState.Remove(RemovalMode.RELEASE)),
                Map.of(MANIFESTS.get(1).key(), new MailboxIndex.RemovalRule(DeletionPolicy.ORPHAN, List.of(POLICY))),
                new MailboxIndex.HubInfo(
                        "hub-uid",
                        Duration.ofSeconds(40),
                        new EdgeClusterSpec.Limits(2, 10),
                        true,
                        "old-name",
                        List.of("uid-dead"),
                        Optional.of(List.of(new StartedJob(key("Job.batch/shop/seed"), "uid-seed", true)))),
                false);
        return new MailboxSnapshot("index-id", index, List.of(work));
    }

    static ManifestWork work(JsonNode status) {
        ObjectNode object = Json.object().set("spec", ManifestWork.spec(MANIFESTS));
        object.putObject("metadata").put("name", "copies-1").put("generation", 3);
        return ManifestWork.read(object.set("status", status), null, new ValueInterner());
    }

    /** Compressed values are compared as text, since the compressed bytes depend on the platform's zlib. */
    public static String gunzip(JsonNode base64) {
        return Gzip.unpack(Base64.getDecoder().decode(base64.asText()), 1 << 20).orElseThrow();
    }

    static JsonNode body(MailboxWrite write) {
        return Json.parse(write.request("a").body());
    }

    private static WorkManifest manifest(
            String apiVersion, String kind, String name, SyncOptions options, boolean flags) {
        ObjectNode copy = Json.object().put("apiVersion", apiVersion).put("kind", kind);
        ObjectNode metadata = copy.putObject("metadata").put("name", name).put("namespace", "shop");
        metadata.putObject("labels").put("drover.dev/hub", "hub-1");
        metadata.putObject("annotations").put("drover.dev/hash", "hash-" + name).put("note", "caf\u00e9");
        DesiredState.Origin origin = new DesiredState.Origin("uid-" + name, List.of(POLICY), flags);
        return WorkManifest.of(
                new DesiredState.Put(CanonicalJson.of(copy), "hash-" + name, options, origin, "v1", flags, flags));
    }

    private static ObservedCopy observed(ObjectKey source) {
        return new ObservedCopy(
                source,
                "",
                new ObservedCopy.SpecDigest("", "hash-old", DeletionPolicy.ORPHAN, CanonicalJson.EMPTY, true),
                List.of(),
                new ObservedCopy.StatusDigest(new CanonicalJson("{\"active\":1}"), 2, true, "1 of 2 are ready"),
                new ObservedCopy.Provenance(1650, "uid-migrate", new CanonicalJson("{\"policies\":\"shop\"}")),
                1234);
    }

    private static ObjectKey key(String id) {
        return ObjectKey.parse(id).orElseThrow();
    }
}
