package dev.drover.kube.leader;

import static java.time.ZoneOffset.UTC;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.core.Ticker;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.LeaderFence;
import dev.drover.kube.leader.LeaderElection.State;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.Lock;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * Reads and writes the Lease for fabric8's elector, which calls it from one thread at a time. fabric8's own lock would
 * compare the holder's clock with ours, wait long for a hung hub, and not say when a renewal was sent.
 */
final class LeaseLock implements Lock {
    private static final String API = "coordination.k8s.io/v1";
    private static final String LEASES = ApiPaths.collection(API, "leases", Ownership.SYSTEM_NAMESPACE);
    private static final Duration TIMEOUT = Duration.ofSeconds(4);
    private static final Duration RENEW_INTERVAL = Duration.ofSeconds(2);
    private static final DateTimeFormatter MICRO_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX", Locale.ROOT);

    private final KubeClient hub;
    private final String name;
    private final UnaryOperator<String> hubIdOf;
    private final String self;
    private final LeaderFence fence;
    private final LeaseView view;
    private String resourceVersion = "";
    private volatile State state = new State.Undecided();

    LeaseLock(
            KubeClient hub, String name, UnaryOperator<String> hubIdOf, String self, LeaderFence fence, Ticker ticker) {
        this.hub = hub;
        this.name = name;
        this.hubIdOf = hubIdOf;
        this.self = self;
        this.fence = fence;
        this.view = new LeaseView(self, ticker);
    }

    /** The state according to the last request. The fence takes precedence over it. */
    State state() {
        return state;
    }

    @Override
    public LeaderElectionRecord get(KubernetesClient unused) {
        ApiResponse response = send(ApiRequest.get(LEASES + "/" + name));
        JsonNode lease = response.isNotFound() ? MissingNode.getInstance() : require(response);
        resourceVersion = lease.at("/metadata/resourceVersion").asText();
        LeaseView.Spec observed = LeaseView.Spec.of(lease);
        if (fence.isOpen() && !view.isContinuedBy(observed)) {
            end("the Lease was taken over, deleted or rolled back");
        }
        view.observe(observed);
        if (view.hasRival() && !fence.hasShut()) {
            state = new State.Following(view.spec().holder());
        }
        // LeaseView has judged the expiry, so the elector is shown a Lease that is either fresh or vacant.
        LeaseView.Spec spec = view.spec();
        String holder = view.hasRival() || spec.holder().equals(self) ? spec.holder() : null;
        ZonedDateTime acquired = spec.acquired().atZone(UTC);
        return new LeaderElectionRecord(
                holder, Duration.ofDays(1), acquired, ZonedDateTime.now(UTC), spec.transitions());
    }

    @Override
    public void create(KubernetesClient unused, LeaderElectionRecord record) {
        update(unused, record);
    }

    /** Fails if the Lease has changed since it was read. */
    @Override
    public void update(KubernetesClient unused, LeaderElectionRecord record) {
        boolean isHolder = self.equals(record.getHolderIdentity());
        if (isHolder && (fence.hasShut() || (fence.isOpen() && view.age().compareTo(RENEW_INTERVAL) < 0))) {
            return; // Too early to renew: the elector's period is short only for a standby's sake.
        }
        if (resourceVersion.isEmpty() && (!isHolder || isOtherCluster())) {
            return;
        }
        LeaderFence.Moment sent = fence.now();
        ObjectNode lease = toLease(record);
        ApiRequest write = resourceVersion.isEmpty()
                ? ApiRequest.create(LEASES, lease)
                : ApiRequest.mergePatch(LEASES + "/" + name, lease);
        view.record(LeaseView.Spec.of(require(send(write))));
        if (isHolder) {
            fence.renewed(sent);
        }
    }

    /** Checks whether another cluster has taken the hub's address, of which a missing Lease is the sign. */
    private boolean isOtherCluster() {
        JsonNode system = require(send(ApiRequest.get(ApiPaths.namespace("kube-system"))));
        String uid = system.at("/metadata/uid").asText();
        boolean isOtherCluster = !hubIdOf.apply(uid).equals(name);
        if (isOtherCluster) {
            end("the hub is now another cluster");
        }
        return isOtherCluster;
    }

    private ObjectNode toLease(LeaderElectionRecord record) {
        ObjectNode lease = Json.object().put("apiVersion", API).put("kind", "Lease");
        ObjectNode metadata = lease.putObject("metadata").put("name", name);
        if (!resourceVersion.isEmpty()) {
            metadata.put("resourceVersion", resourceVersion);
        }
        lease.putObject("spec")
                .put("holderIdentity", record.getHolderIdentity())
                .put("leaseDurationSeconds", record.getLeaseDuration().toSeconds())
                .put("acquireTime", MICRO_TIME.format(record.getAcquireTime()))
                .put("renewTime", MICRO_TIME.format(record.getRenewTime()))
                .put("leaseTransitions", record.getLeaderTransitions());
        return lease;
    }

    private void end(String why) {
        state = new State.Ended(why);
        fence.shut();
    }

    private ApiResponse send(ApiRequest request) {
        return hub.send(request.withTimeout(TIMEOUT)).join();
    }

    private JsonNode require(ApiResponse response) {
        if (response.isOk() && response.json() instanceof ObjectNode object) {
            return object;
        }
        if (!response.isConflict() && !fence.hasShut()) {
            state = new State.Failing(response);
        }
        throw new KubernetesClientException(response.message(), response.code(), null);
    }

    @Override
    public String identity() {
        return self;
    }

    @Override
    public String describe() {
        return "Lease " + Ownership.SYSTEM_NAMESPACE + "/" + name;
    }
}
