package dev.drover.routes.support;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.edge.watch.ObservedCopyMapper;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.WorkManifest;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The other end of one mailbox. It does as it is told, and only when a test says so. */
public final class ScriptedAgent {
    private final MemoryMailboxes hub;
    private final String edge;
    private final Map<ObjectKey, WorkManifest> held = new HashMap<>();
    private long count;
    private final Map<ObjectKey, JobRun> runs = new HashMap<>();

    public ScriptedAgent(MemoryMailboxes hub, String edge) {
        this.hub = hub;
        this.edge = edge;
    }

    public Set<ObjectKey> holdings() {
        return Set.copyOf(held.keySet());
    }

    /** As if it had obeyed an index with this count. */
    public void remember(long obeyed) {
        count = obeyed;
    }

    /** As if the edge's ledger had a run of the Job with this hub UID. */
    public void rememberRun(ObjectKey job, String uid) {
        runs.put(job, new JobRun(uid, CanonicalJson.EMPTY));
    }

    /** Carries out the mailbox, if that is whole, and reports. */
    public void turn() {
        hub.view.of(edge).whole().ifPresent(whole -> {
            if (!whole.index().count().isForeign(count)) {
                count = whole.index().count().value();
                whole.letters()
                        .filter(manifest -> !whole.kept().contains(manifest.key()))
                        .forEach(manifest -> held.put(manifest.key(), manifest));
                held.keySet().removeAll(whole.index().removals().keySet());
            }
            Set<ObjectKey> strays = new HashSet<>(held.keySet());
            for (ManifestWork work : whole.works()) {
                Map<ObjectKey, AgentCopyStatus> receipts = work.letters().stream()
                        .collect(Collectors.toMap(
                                WorkManifest::key, manifest -> receipt(manifest.key(), manifest.seal())));
                strays.removeAll(receipts.keySet());
                send(new MailboxWrite.Answer(work, receipts, Instant.EPOCH));
            }
            renew(whole.id(), strays.stream().map(key -> receipt(key, "")).toList());
        });
    }

    public void renew(String completed, List<AgentCopyStatus> strays) {
        List<String> idleJobs = runs.keySet().stream()
                .filter(job -> hub.view.of(edge).works().values().stream()
                        .flatMap(work -> work.letters().stream())
                        .noneMatch(manifest -> manifest.key().equals(job)))
                .map(job -> runs.get(job).uid())
                .toList();
        AgentHeartbeat note = new AgentHeartbeat(
                new AgentHeartbeat.Identity("9.9", "v1", "hub-1", "its-uid", ""),
                EdgeHealth.READY,
                count,
                0,
                false,
                Map.of(),
                new AgentHeartbeat.Account(completed, strays, idleJobs));
        send(new MailboxWrite.Renew(note, "agent", Duration.ofMinutes(1), Instant.EPOCH));
    }

    private AgentCopyStatus receipt(ObjectKey key, String seal) {
        WorkManifest manifest = held.get(key);
        return manifest == null
                ? new AgentCopyStatus(key, seal, false, null, null, runs.get(key), "")
                : new AgentCopyStatus(
                        key,
                        seal,
                        manifest.seal().equals(seal),
                        null,
                        seen(key, manifest.put().stamped(count)),
                        null,
                        "");
    }

    public static ObservedCopy seen(ObjectKey key, JsonNode object) {
        return ObservedCopyMapper.of(key, object, new ValueInterner());
    }

    private void send(MailboxWrite write) {
        hub.send(write.request(edge)).join();
    }
}
