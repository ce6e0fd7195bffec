package dev.drover.benchmark.scenario;

import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiResponse;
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

/** Simulates an agent that has no edge, and reports each copy as ready as soon as its mailbox is complete. */
final class SimulatedAgent {
    private static final AgentHeartbeat.ServedKind SERVED =
            new AgentHeartbeat.ServedKind(List.of("v1"), false, "", null);

    private final String edge;
    private final KubeClient hub;
    private final BiFunction<WorkManifest, MailboxIndex, AgentCopyStatus> statusOf;
    private final String identity = UUID.randomUUID().toString();
    private final Map<String, ManifestWork.SpecVersion> reportedVersions = new HashMap<>();
    private final AtomicBoolean isRenewing = new AtomicBoolean();
    private volatile AgentHeartbeat heartbeat = heartbeat("", 0, 0, Map.of(), "");
    private volatile Duration leaseDuration = Duration.ZERO;

    SimulatedAgent(String edge, KubeClient hub, BiFunction<WorkManifest, MailboxIndex, AgentCopyStatus> statusOf) {
        this.edge = edge;
        this.hub = hub;
        this.statusOf = statusOf;
    }

    /** Writes the status of each ManifestWork that has changed, and says whether the hub took them all. */
    synchronized boolean reportStatus(ObservedMailbox mailbox) {
        return mailbox.complete().map(this::reportStatus).orElse(true);
    }

    private boolean reportStatus(MailboxSnapshot whole) {
        MailboxIndex index = whole.index();
        for (ManifestWork work : whole.works()) {
            if (!work.specVersion().equals(reportedVersions.get(work.name()))) {
                Map<ObjectKey, AgentCopyStatus> statuses = work.manifests().stream()
                        .collect(Collectors.toMap(WorkManifest::key, manifest -> statusOf.apply(manifest, index)));
                ApiResponse response = hub.send(ManifestWorkStatusCodec.write(edge, work, statuses, Instant.now()))
                        .join();
                if (!response.isOk()) {
                    return false;
                }
                reportedVersions.put(work.name(), work.specVersion());
            }
        }
        Map<Kind, AgentHeartbeat.ServedKind> kinds = new HashMap<>();
        whole.manifests().forEach(manifest -> kinds.put(manifest.key().kind(), SERVED));
        boolean hasChanged = leaseDuration.isZero() || !kinds.equals(heartbeat.kinds());
        heartbeat = heartbeat(index.hub(), index.count().value(), index.serial(), kinds, whole.id());
        leaseDuration = index.hubInfo().unreachableAfter();
        if (hasChanged) {
            renew();
        }
        return true;
    }

    private AgentHeartbeat heartbeat(
            String hubId, long count, long serial, Map<Kind, AgentHeartbeat.ServedKind> kinds, String completed) {
        return new AgentHeartbeat(
                new AgentHeartbeat.Identity("simulated", "v1.34.0", hubId, identity, "", true),
                EdgeHealth.READY,
                count,
                serial,
                false,
                kinds,
                new AgentHeartbeat.Inventory(completed, List.of(), List.of()));
    }

    /** Renews the agent's Lease, unless no index has arrived yet or the last renewal is still in flight. */
    void renew() {
        if (!leaseDuration.isZero() && isRenewing.compareAndSet(false, true)) {
            hub.send(heartbeat
                            .renew(edge, identity, leaseDuration, Instant.now())
                            .forMetadata())
                    .thenRun(() -> isRenewing.set(false));
        }
    }
}
