package dev.drover.itest.monitoring;

import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.core.ProblemSample;
import dev.drover.monitor.rules.FleetQueries;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.monitor.rules.RolloutReport;
import dev.drover.spi.RolloutProgress.WaveCounts;
import dev.drover.spi.RolloutWait;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives the fleet page made-up data, with no cluster behind it. The policy {@code checkout} is rolling out, and has
 * reached the first 400 edges. A few edges, named in the constants, have something wrong. Policies beyond the
 * first 30 are TeamPropagations, all of one name.
 */
final class FakeFleet implements FleetQueries {
    static final String REFUSING = "shop-0002";
    static final String AWAY = "shop-0003";
    static final String SLOW = "shop-0388";
    static final String DRAINING = "shop-0731";
    static final String SILENT = "shop-0005";
    static final String FAILING_TEAM = "team-0900";
    static final int REFUSED = 25;

    private static final List<String> POLICIES = List.of("""
            catalogue checkout ingress monitoring payments backups cameras cert-manager dns gateway inventory kiosk
            labels logging loyalty mail network-rules orders pricing printers quotas rbac receipts returns scales
            search sensors signage storage wifi""".split("\\s+"));
    private static final int UPDATED = 400;
    private static final int COPIES = 40;

    private final List<String> edges;
    private final List<String> policies;

    /**
     * The message with which {@link #REFUSING} rejects {@code payments}. While it is empty, the edge takes the copies.
     */
    volatile String refusal = "exceeded quota: shop, requested: limits.memory=2Gi, limited: limits.memory=1Gi";

    /** Whether {@link #SILENT} has just stopped answering. */
    volatile boolean isSilent;

    /** The rollout of {@code checkout}, in a fleet that is too small for the usual one. */
    volatile Optional<RolloutReport> rollout = Optional.empty();

    FakeFleet(int edgeCount, int policyCount) {
        edges = IntStream.rangeClosed(1, edgeCount)
                .mapToObj("shop-%04d"::formatted)
                .toList();
        Stream<String> ofTeams = IntStream.range(0, policyCount).mapToObj("team-%04d/app"::formatted);
        policies = Stream.concat(POLICIES.stream(), ofTeams)
                .limit(policyCount)
                .sorted()
                .toList();
    }

    @Override
    public FleetSnapshot snapshot() {
        return new FleetSnapshot(
                edges.stream().map(this::row).toList(),
                policies.stream().map(this::column).toList());
    }

    private static int numberOf(String edge) {
        return Integer.parseInt(edge.substring("shop-".length()));
    }

    private FleetSnapshot.Row row(String edge) {
        List<FleetSnapshot.Flag> notes =
                switch (edge) {
                    case AWAY -> List.of(new FleetSnapshot.Flag("Unreachable", "the connection was refused"));
                    case SILENT -> isSilent ? List.of(new FleetSnapshot.Flag("Silent", "it timed out")) : List.of();
                    case DRAINING -> List.of(new FleetSnapshot.Flag("Draining", "no policy keeps it; copies left: 1"));
                    case "shop-0120" -> List.of(new FleetSnapshot.Flag("Cordoned", "no policy newly chooses it"));
                    default -> List.of();
                };
        Map<String, String> labels = Map.of("region", numberOf(edge) % 4 == 0 ? "us" : "eu");
        return new FleetSnapshot.Row(
                edge, labels, "v1.34.3", notes, leftovers(edge).size());
    }

    private FleetSnapshot.Column column(String policy) {
        Map<String, Map<String, Integer>> cells = new HashMap<>();
        edges.stream()
                .filter(edge -> !edge.equals(DRAINING) && (!policy.equals("catalogue") || numberOf(edge) % 4 != 0))
                .forEach(edge -> cells.put(edge, cell(policy, edge)));
        String reason = Stream.of(REFUSING, SLOW, AWAY)
                .filter(edges::contains)
                .flatMap(edge -> findings(keyOf(policy), edge).stream())
                .findFirst()
                .orElseThrow()
                .problem()
                .reason()
                .text();
        boolean isReady = reason.equals("Unreachable"); // They tolerate that.
        return new FleetSnapshot.Column(
                keyOf(policy),
                policy,
                false,
                List.of(new FleetSnapshot.Condition("Ready", isReady, isReady ? "Ready" : reason, "made up")),
                Optional.of(usualRollout(cells.size()))
                        .filter(usual -> edges.size() > UPDATED)
                        .or(() -> rollout)
                        .filter(any -> policy.equals("checkout")),
                cells);
    }

    private static RolloutReport usualRollout(int edgeCount) {
        String message = "the rollout waits in wave 2 for " + SLOW + " to be ready";
        return new RolloutReport(
                14,
                List.of(
                        new WaveCounts(1, 1, 1, 0),
                        new WaveCounts(UPDATED - 1, UPDATED - 2, UPDATED - 3, 0),
                        new WaveCounts(edgeCount - UPDATED, 0, 0, 0)),
                Optional.of(new RolloutWait(RolloutWait.Reason.NOT_READY, 2, message)),
                List.of(),
                Optional.empty());
    }

    private Map<String, Integer> cell(String policy, String edge) {
        List<ProblemEntry> problems = findings(keyOf(policy), edge);
        Map<String, Integer> counts = new HashMap<>();
        problems.forEach(
                each -> counts.merge(each.problem().reason().text().replace("Rejected", "Failed"), 1, Integer::sum));
        if (problems.size() < COPIES) {
            counts.put(isSilent && edge.equals(SILENT) ? "Silent" : "Ready", COPIES - problems.size());
        }
        return counts;
    }

    private static ObjectKey keyOf(String policy) {
        String[] parts = policy.split("/");
        return parts.length == 1
                ? new ObjectKey(Kind.PROPAGATION, "", policy)
                : new ObjectKey(Kind.TEAM_PROPAGATION, parts[0], parts[1]);
    }

    @Override
    public ProblemSample problems(ObjectKey policy, String edge) {
        return ProblemSample.of(findings(policy, edge).stream());
    }

    private List<ProblemEntry> findings(ObjectKey policy, String edge) {
        if (edge.equals(AWAY)) {
            return findings(edge, COPIES, ProblemReason.UNREACHABLE, "the connection was refused");
        }
        if (policy.name().equals("payments") && edge.equals(REFUSING) && !refusal.isEmpty()) {
            return findings(edge, REFUSED, ProblemReason.REJECTED, refusal);
        }
        if (policy.namespace().equals(FAILING_TEAM) && edge.equals(REFUSING)) {
            return findings(edge, 1, ProblemReason.REJECTED, "the port is taken");
        }
        if (policy.name().equals("checkout") && edge.equals(SLOW)) {
            return findings(
                    edge, 1, ProblemReason.NOT_READY, "1 of 2 updated replicas are available; worst pod: OOMKilled");
        }
        return policy.name().equals("checkout") && numberOf(edge) > UPDATED
                ? findings(edge, 2, ProblemReason.HELD, "it waits for wave 2")
                : List.of();
    }

    @Override
    public ProblemSample problemsOfPolicy(ObjectKey policy) {
        return ProblemSample.of(edges.stream().flatMap(edge -> findings(policy, edge).stream()));
    }

    @Override
    public ProblemSample problemsOnEdge(String edge) {
        Stream<ProblemEntry> ofPolicies = policies.stream()
                .filter(policy -> !edge.equals(DRAINING))
                .flatMap(policy -> findings(keyOf(policy), edge).stream());
        return ProblemSample.of(
                Stream.concat(ofPolicies, leftovers(edge).stream()).distinct());
    }

    private List<ProblemEntry> leftovers(String edge) {
        return findings(edge, edge.equals(DRAINING) ? 1 : 0, ProblemReason.HELD, "a finalizer keeps it");
    }

    private static List<ProblemEntry> findings(String edge, int count, ProblemReason reason, String message) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(
                        index -> new ProblemEntry(edge, "Deployment shop/till-" + index, new Problem(reason, message)))
                .toList();
    }
}
