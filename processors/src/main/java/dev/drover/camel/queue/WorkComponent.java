package dev.drover.camel.queue;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.PartitionedKey;
import dev.drover.core.Ticker;
import dev.drover.core.team.Teams;
import dev.drover.state.CopyQueries;
import dev.drover.state.HubQueries;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Endpoint;
import org.apache.camel.Header;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultComponent;

/** {@code work:NAME}: a keyed queue. {@link WorkEndpoint} lists the options. */
@Component("work")
public final class WorkComponent extends DefaultComponent {
    private final HubQueries hub;
    private final CopyQueries copies;
    private final Ticker ticker;
    private final MeterRegistry meters;
    private final Map<String, WorkQueue> queues = new ConcurrentHashMap<>();

    private final Set<WorkQueue> consumed = ConcurrentHashMap.newKeySet();

    public WorkComponent(HubQueries hub, CopyQueries copies, Ticker ticker, MeterRegistry meters) {
        this.hub = hub;
        this.copies = copies;
        this.ticker = ticker;
        this.meters = meters;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String name, Map<String, Object> parameters) {
        return new WorkEndpoint(uri, this, queue(name));
    }

    /** For Java that adds more keys than an exchange for each would allow. */
    public WorkQueue queue(DeclaredQueue declared) {
        return queue(declared.uriName());
    }

    private WorkQueue queue(String name) {
        if (DeclaredQueue.named(name).isEmpty()) {
            throw new DroverException("there is no queue work:" + name + "; the work: endpoints are Drover's own");
        }
        return queues.computeIfAbsent(name, this::createQueue);
    }

    /** The route step that makes an edge with a limit on requests per second pause before its next copy starts. */
    public void countEdgeRequest(@Header(Headers.COPY) CopyKey copy) {
        int rate = limitsOf(copy.edge()).requestsPerSecond();
        if (rate > 0) {
            queue(DeclaredQueue.COPIES.uriName())
                    .pause(copy, Duration.ofSeconds(1).dividedBy(rate));
        }
    }

    /** A second consumer would take keys from the first, and their work would be lost. */
    void claim(WorkQueue queue, String uri) {
        if (!consumed.add(queue)) {
            throw new DroverException(uri + " has a consumer already");
        }
    }

    EdgeClusterSpec.Limits limitsOf(String edge) {
        return hub.edge(edge).map(EdgeClusterSpec::limits).orElse(EdgeClusterSpec.Limits.NONE);
    }

    private WorkQueue createQueue(String name) {
        WorkQueue queue = new WorkQueue(ticker, WorkComponent::partitionOf, WorkComponent::groupOf, this::tenantOf);
        Gauge.builder("drover.queue.depth", queue, WorkQueue::depth)
                .description("Keys that are due and have not started")
                .tag("queue", name)
                .register(meters);
        return queue;
    }

    /** Each team is a tenant, so that its large change delays no other team. The admins together are one more. */
    private Object tenantOf(Object key) {
        Object object = key instanceof CopyKey copy ? copy.object() : key;
        String namespace = object instanceof ObjectKey named ? named.ownNamespace() : "";
        // An agent knows no grants, and tells a team's namespace by the team's RoleBinding.
        boolean isTeams = hub.isGranted(namespace) == MatchResult.YES
                || (key instanceof ObjectKey policy && Teams.isTeamPolicy(policy))
                || (key instanceof CopyKey copy
                        && copies.get(Teams.bindingBeside(copy)).isPresent());
        return isTeams ? namespace : WorkQueue.MAIN_TENANT;
    }

    /** An admission webhook that does not answer makes the writes of some kinds hang, and leaves the others alone. */
    private static Object groupOf(Object key) {
        return key instanceof CopyKey copy ? copy.object().kind() : "";
    }

    /** Each edge is a partition of its own. All other keys share one, unless they name theirs. */
    private static Object partitionOf(Object key) {
        if (key instanceof CopyKey copy) {
            return copy.edge();
        }
        if (key instanceof PartitionedKey partitioned) {
            return partitioned.partition();
        }
        return key instanceof String edge ? edge : "";
    }
}
