package dev.drover.benchmark.scenario;

import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.http.ApiResponse;
import dev.drover.kube.http.KubeClient;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.ManifestWorkStatusCodec;
import dev.drover.pull.format.WorkManifest;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** An agent with no edge. It says that each copy is ready as soon as its mailbox is complete. */
final class SimulatedAgent {
    private static final AgentHeartbeat.ServedKind SERVED =
            new AgentHeartbeat.ServedKind(List.of("v1"), false, "", null);

    private final String edge;
    private final KubeClient hub;
    private final BiFunction<WorkManifest, MailboxIndex, AgentCopyStatus> receipts;
    private final String identity = UUID.randomUUID().toString();
    private final Map<String, ManifestWork.SpecVersion> answered = new HashMap<>();
    private final AtomicBoolean isRenewing = new AtomicBoolean();
    private volatile AgentHeartbeat note = note("", 0, 0, Map.of(), "");
    private volatile Duration span = Duration.ZERO;

    SimulatedAgent(String edge, KubeClient hub, BiFunction<WorkManifest, MailboxIndex, AgentCopyStatus> receipts) {
        this.edge = edge;
        this.hub = hub;
        this.receipts = receipts;
    }

    /** Writes the status of each ManifestWork that has changed, and says whether the hub took them all. */
    synchronized boolean answer(ObservedMailbox mailbox) {
        return mailbox.complete().map(this::answer).orElse(true);
    }

    private boolean answer(MailboxSnapshot whole) {
        MailboxIndex index = whole.index();
        for (ManifestWork work : whole.works()) {
            if (!work.specVersion().equals(answered.get(work.name()))) {
                Map<ObjectKey, AgentCopyStatus> due = work.manifests().stream()
                        .collect(Collectors.toMap(WorkManifest::key, manifest -> receipts.apply(manifest, index)));
                ApiResponse response = hub.send(ManifestWorkStatusCodec.write(edge, work, due, Instant.now()))
                        .join();
                if (!response.isOk()) {
                    return false;
                }
                answered.put(work.name(), work.specVersion());
            }
        }
        Map<Kind, AgentHeartbeat.ServedKind> kinds = new HashMap<>();
        whole.manifests().forEach(manifest -> kinds.put(manifest.key().kind(), SERVED));
        boolean isNews = span.isZero() || !kinds.equals(note.kinds());
        note = note(index.hub(), index.count().value(), index.serial(), kinds, whole.id());
        span = index.hubInfo().unreachableAfter();
        if (isNews) {
            renew();
        }
        return true;
    }

    private AgentHeartbeat note(
            String hubId, long count, long serial, Map<Kind, AgentHeartbeat.ServedKind> kinds, String completed) {
        return new AgentHeartbeat(
                new AgentHeartbeat.Identity("simulated", "v1.34.0", hubId, identity, ""),
                EdgeHealth.READY,
                count,
                serial,
                false,
                kinds,
                new AgentHeartbeat.Inventory(completed, List.of(), List.of()));
    }

    /** Does nothing before its first index, or while the last renewal has no answer. */
    void renew() {
        if (!span.isZero() && isRenewing.compareAndSet(false, true)) {
            hub.send(note.renew(edge, identity, span, Instant.now()).forMetadata())
                    .thenRun(() -> isRenewing.set(false));
        }
    }
}
