package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.simulator.SimulatedDeploymentController;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.edge.watch.ObservedCopyMapper;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.watch.ListWatch;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxNames;
import dev.drover.pull.format.WorkManifest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Simulates the agents of a fleet of pull edges, which share one hub connection and one watch of each kind. */
final class SimulatedAgents implements ListWatch.Listener, AutoCloseable {
    private static final int PARALLEL = 8;

    private final KubeClient hub;
    private final BenchReport report;
    private final MailboxCache mailboxes = new MailboxCache(System::nanoTime, edge -> false);
    private final ValueInterner interner = new ValueInterner();
    private final Map<String, AgentCopyStatus> statusByHash = new ConcurrentHashMap<>();
    private final Map<String, SimulatedAgent> agents = new HashMap<>();
    private final Map<ApiResource, ListWatch> watches = new ConcurrentHashMap<>();
    private final Set<String> queued = ConcurrentHashMap.newKeySet();
    private final ExecutorService workers = Executors.newFixedThreadPool(PARALLEL);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    /** Spreads the agents' Lease renewals evenly over the renewal period. */
    SimulatedAgents(KubeClient hub, List<String> edges, Duration unreachableAfter, BenchReport report) {
        this.hub = hub;
        this.report = report;
        long period = MailboxIndex.renewalInterval(unreachableAfter).toMillis();
        for (String edge : edges) {
            SimulatedAgent agent = new SimulatedAgent(edge, hub, this::readyStatus);
            timer.scheduleWithFixedDelay(
                    agent::renew, period * agents.size() / edges.size(), period, TimeUnit.MILLISECONDS);
            agents.put(edge, agent);
        }
        timer.scheduleWithFixedDelay(this::restartBrokenWatches, 0, 5, TimeUnit.SECONDS);
    }

    private void restartBrokenWatches() {
        for (ApiResource resource : List.of(MailboxNames.WORKS, MailboxNames.INDEXES)) {
            ListWatch watch = watches.get(resource);
            if (watch == null || watch.isBroken()) {
                report.note("the agents list " + resource.plural());
                watches.put(resource, ListWatch.start(hub, resource, resource.preferredVersion(), Map.of(), this));
            }
        }
    }

    /** Returns what a real agent reports of a copy that it has just written, once the copy is ready. */
    private AgentCopyStatus readyStatus(WorkManifest manifest, MailboxIndex index) {
        return statusByHash.computeIfAbsent(manifest.digest(), hash -> {
            ObjectNode copy = manifest.put().stamped(index.count().value());
            if (manifest.key().kind().name().equals("Deployment")) {
                copy.withObjectProperty("metadata").put("generation", 1);
                copy.set("status", SimulatedDeploymentController.status(copy, true));
            } else if (manifest.key().is(Kind.NAMESPACE)) {
                copy.putObject("status").put("phase", "Active");
            }
            return new AgentCopyStatus(
                    manifest.key(), hash, true, null, ObservedCopyMapper.of(manifest.key(), copy, interner), null, "");
        });
    }

    @Override
    public void onUpsert(ObjectKey key, ObjectNode object) {
        // The agents never read their own reports.
        object.remove("status");
        mailboxes.onUpsert(key, object, true);
        Ownership.mailboxEdge(key.namespace()).ifPresent(this::enqueue);
    }

    private void enqueue(String edge) {
        if (queued.add(edge)) {
            workers.execute(() -> {
                queued.remove(edge);
                if (!agents.get(edge).reportStatus(mailboxes.of(edge)) && !workers.isShutdown()) {
                    enqueue(edge);
                }
            });
        }
    }

    @Override
    public void onDelete(ObjectKey key) {
        mailboxes.onDelete(key);
    }

    @Override
    public void onSynced(Set<ObjectKey> keys) {
        // A ManifestWork whose deletion was missed is in no index, so no agent reports on it.
    }

    @Override
    public void onFailure(Throwable cause) {
        report.note("a watch of the agents failed: " + cause);
    }

    @Override
    public void close() {
        timer.shutdownNow();
        watches.values().forEach(ListWatch::close);
        workers.shutdownNow();
    }
}
