package dev.drover.routes.support;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.edge.watch.ObservedCopyMapper;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.MailboxClient;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.WorkManifest;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A fake agent for one mailbox. It applies the mailbox and reports only when a test calls {@link #sync}. */
public final class ScriptedAgent {
    /** False for an agent of a release without teams. */
    public boolean impersonates = true;

    private final MailboxCache cache;
    private final MailboxClient hub;
    private final String edge;
    private final Map<ObjectKey, WorkManifest> held = new HashMap<>();
    private final Map<ObjectKey, Long> counts = new HashMap<>();
    private long count;
    private final Map<ObjectKey, JobRun> runs = new HashMap<>();

    public ScriptedAgent(MailboxCache cache, MailboxClient hub, String edge) {
        this.cache = cache;
        this.hub = hub;
        this.edge = edge;
    }

    public Set<ObjectKey> copies() {
        return Set.copyOf(held.keySet());
    }

    /** As if the agent had applied an index with this count. */
    public void rememberCount(long applied) {
        count = applied;
    }

    /** As if the edge's ledger had a run of the Job with this hub UID. */
    public void rememberRun(ObjectKey job, String uid) {
        runs.put(job, new JobRun(uid, CanonicalJson.EMPTY));
    }

    /** Applies the mailbox, if that is complete, and reports. */
    public void sync() {
        cache.of(edge).complete().ifPresent(complete -> {
            if (!complete.index().count().isForeign(count)) {
                count = complete.index().count().value();
                complete.manifests()
                        .filter(manifest -> !complete.kept().contains(manifest.key()))
                        .sorted(Comparator.comparing(WorkManifest::key))
                        .forEach(this::apply);
                held.keySet().removeAll(complete.index().removals().keySet());
            }
            Set<ObjectKey> unlisted = new HashSet<>(held.keySet());
            for (ManifestWork work : complete.works()) {
                Map<ObjectKey, AgentCopyStatus> statuses = work.manifests().stream()
                        .collect(Collectors.toMap(
                                WorkManifest::key, manifest -> status(manifest.key(), manifest.digest())));
                unlisted.removeAll(statuses.keySet());
                send(new MailboxWrite.PutStatus(work, statuses, Instant.EPOCH));
            }
            renew(complete.id(), unlisted.stream().map(key -> status(key, "")).toList());
        });
    }

    /** As on a real edge, an object needs its Namespace, and a copy keeps the count of its last write. */
    private void apply(WorkManifest manifest) {
        ObjectKey key = manifest.key();
        if (!key.isNamespaced() || held.containsKey(ObjectKey.ofNamespace(key.namespace()))) {
            if (!manifest.equals(held.put(key, manifest))) {
                counts.put(key, count);
            }
        }
    }

    public void renew(String completed, List<AgentCopyStatus> unlisted) {
        List<String> idleJobs = runs.keySet().stream()
                .filter(job -> cache.of(edge).works().values().stream()
                        .flatMap(work -> work.manifests().stream())
                        .noneMatch(manifest -> manifest.key().equals(job)))
                .map(job -> runs.get(job).uid())
                .toList();
        AgentHeartbeat heartbeat = new AgentHeartbeat(
                new AgentHeartbeat.Identity("9.9", "v1", "hub-1", "its-uid", "", impersonates),
                EdgeHealth.READY,
                count,
                0,
                false,
                Map.of(),
                new AgentHeartbeat.Inventory(completed, unlisted, idleJobs));
        send(new MailboxWrite.RenewLease(heartbeat, "agent", Duration.ofMinutes(1), Instant.EPOCH));
    }

    private AgentCopyStatus status(ObjectKey key, String digest) {
        WorkManifest manifest = held.get(key);
        return manifest == null
                ? new AgentCopyStatus(key, digest, false, null, null, runs.get(key), "")
                : new AgentCopyStatus(
                        key,
                        digest,
                        manifest.digest().equals(digest),
                        null,
                        observed(key, manifest.put().stamped(counts.get(key))),
                        null,
                        "");
    }

    public static ObservedCopy observed(ObjectKey key, JsonNode object) {
        return ObservedCopyMapper.of(key, object, new ValueInterner());
    }

    private void send(MailboxWrite write) {
        hub.write(edge, write).join();
    }
}
