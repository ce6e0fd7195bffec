package dev.drover.itest.scale;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.edge.Commons;
import dev.drover.edge.Digest;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Watch;
import dev.drover.mailbox.Addresses;
import dev.drover.mailbox.Index;
import dev.drover.mailbox.Letter;
import dev.drover.mailbox.Mailboxes;
import dev.drover.mailbox.Receipt;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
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

/** The agents of a fleet of pull edges, on one connection to the hub and one watch of each kind. */
final class SimulatedAgents implements Watch.Listener, AutoCloseable {
    private static final int PARALLEL = 8;

    private final ApiServer hub;
    private final Report report;
    private final Mailboxes mailboxes = new Mailboxes(System::nanoTime, edge -> false);
    private final Commons commons = new Commons();
    private final Map<String, Receipt> receipts = new ConcurrentHashMap<>();
    private final Map<String, SimulatedAgent> agents = new HashMap<>();
    private final Map<Resource, Watch> watches = new ConcurrentHashMap<>();
    private final Set<String> woken = ConcurrentHashMap.newKeySet();
    private final ExecutorService workers = Executors.newFixedThreadPool(PARALLEL);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    /** Their renewals are spread evenly. */
    SimulatedAgents(ApiServer hub, List<String> edges, Duration unreachableAfter, Report report) {
        this.hub = hub;
        this.report = report;
        long period = Index.renewal(unreachableAfter).toMillis();
        for (String edge : edges) {
            SimulatedAgent agent = new SimulatedAgent(edge, hub, this::receipt);
            timer.scheduleWithFixedDelay(
                    agent::renew, period * agents.size() / edges.size(), period, TimeUnit.MILLISECONDS);
            agents.put(edge, agent);
        }
        timer.scheduleWithFixedDelay(this::follow, 0, 5, TimeUnit.SECONDS);
    }

    private void follow() {
        for (Resource resource : List.of(Addresses.WORKS, Addresses.INDEXES)) {
            Watch watch = watches.get(resource);
            if (watch == null || watch.isBroken()) {
                report.note("the agents list " + resource.plural());
                watches.put(resource, Watch.start(hub, resource, resource.preferredVersion(), Map.of(), this));
            }
        }
    }

    /** What a real agent says of a copy that it has just written, once that is ready. */
    private Receipt receipt(Letter letter, Index index) {
        return receipts.computeIfAbsent(letter.seal(), seal -> {
            ObjectNode copy = letter.put().stamped(index.count().value());
            if (letter.key().kind().name().equals("Deployment")) {
                copy.withObjectProperty("metadata").put("generation", 1);
                copy.set("status", Rollouts.status(copy, true));
            } else if (letter.key().is(Kind.NAMESPACE)) {
                copy.putObject("status").put("phase", "Active");
            }
            return new Receipt(letter.key(), seal, true, null, Digest.of(letter.key(), copy, commons), null, "");
        });
    }

    @Override
    public void saw(ObjectKey key, ObjectNode object) {
        object.remove("status"); // They know what they have said.
        mailboxes.saw(key, object, true);
        Addresses.edge(key.namespace()).ifPresent(this::wake);
    }

    private void wake(String edge) {
        if (woken.add(edge)) {
            workers.execute(() -> {
                woken.remove(edge);
                if (!agents.get(edge).answer(mailboxes.of(edge)) && !workers.isShutdown()) {
                    wake(edge);
                }
            });
        }
    }

    @Override
    public void gone(ObjectKey key) {
        mailboxes.gone(key);
    }

    @Override
    public void listed(Set<ObjectKey> keys) {
        // A work that has gone unseen is in no index, and so is never answered.
    }

    @Override
    public void failed(Throwable cause) {
        report.note("a watch of the agents failed: " + cause);
    }

    @Override
    public void close() {
        timer.shutdownNow();
        watches.values().forEach(Watch::close);
        workers.shutdownNow();
    }
}
