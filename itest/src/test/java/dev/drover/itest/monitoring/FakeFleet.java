package dev.drover.itest.monitoring;

import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.core.ProblemSample;
import dev.drover.core.TransportType;
import dev.drover.monitor.history.Timeline;
import dev.drover.monitor.rules.FleetQueries;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.monitor.rules.FoundObject;
import dev.drover.monitor.rules.ListPage;
import dev.drover.monitor.rules.ListedCopy;
import dev.drover.monitor.rules.RolloutReport;
import dev.drover.monitor.rules.Since;
import dev.drover.monitor.rules.SuggestedCommands;
import dev.drover.monitor.rules.TimelineEvent;
import dev.drover.monitor.rules.TimelineEvent.EventType;
import dev.drover.monitor.rules.TimelineEvent.Topic;
import dev.drover.spi.RolloutProgress.WaveCounts;
import dev.drover.spi.RolloutWait;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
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
    static final String OLD_IMAGE = "registry.example.com/till:2.3.9";
    static final String NEW_IMAGE = "registry.example.com/till:2.4.0";

    private static final List<String> POLICIES = List.of("""
            catalogue checkout ingress monitoring payments backups cameras cert-manager dns gateway inventory kiosk
            labels logging loyalty mail network-rules orders pricing printers quotas rbac receipts returns scales
            search sensors signage storage wifi""".split("\\s+"));
    private static final int UPDATED = 400;
    private static final int COPIES = 40;

    private final long now = System.currentTimeMillis();
    private final Timeline timeline = new Timeline();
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
        this(edgeCount, policyCount, "shop-");
    }

    /** Another prefix than the usual one goes before the policies' names too, and then nothing is wrong. */
    FakeFleet(int edgeCount, int policyCount, String prefix) {
        edges = IntStream.rangeClosed(1, edgeCount)
                .mapToObj((prefix + "%04d")::formatted)
                .toList();
        Stream<String> ofTeams = IntStream.range(0, policyCount).mapToObj("team-%04d/app"::formatted);
        policies = Stream.concat(POLICIES.stream(), ofTeams)
                .map(name -> prefix.equals("shop-") ? name : prefix + name)
                .limit(policyCount)
                .sorted()
                .toList();
        recordPast();
    }

    private Since ago(int minutes) {
        return Since.exactly(now - minutes * 60_000L);
    }

    private void recordPast() {
        List<ObjectKey> checkout = List.of(keyOf("checkout"));
        timeline.add(Topic.of(EventType.STARTED), "", "", ago(1500), "");
        timeline.add(new Topic(EventType.FLAG_SET, "Unreachable", List.of()), "", AWAY, ago(190), "");
        timeline.add(new Topic(EventType.EDITED, "", checkout), till(1).toString(), "", ago(48), "");
        timeline.add(new Topic(EventType.ROLLOUT, "Revision", checkout), "", "", ago(48), "Revision 14 was stored");
        timeline.add(
                new Topic(EventType.ROLLOUT, "Passed", checkout), "", "", ago(36), "Revision 14 passed wave 1 of 3");
        timeline.add(
                new Topic(EventType.ROLLOUT, "Updating", checkout), "", "", ago(35), "Revision 14 reached wave 2 of 3");
        edges.stream()
                .limit(UPDATED)
                .filter(edge -> !List.of(SLOW, AWAY).contains(edge))
                .forEach(edge -> timeline.add(
                        new Topic(EventType.RECOVERED, "", checkout), till(1).toString(), edge, ago(33), ""));
        timeline.add(
                new Topic(EventType.PROBLEM, "NotReady", checkout),
                till(1).toString(),
                SLOW,
                ago(32),
                "worst pod: OOMKilled");
        Topic refused = new Topic(EventType.PROBLEM, "Rejected", List.of(keyOf("payments")));
        IntStream.rangeClosed(1, REFUSED)
                .forEach(index -> timeline.add(refused, till(index).toString(), REFUSING, ago(12), refusal));
    }

    private Since sinceOf(String state) {
        return switch (state) {
            case "Failed", "Rejected" -> ago(12);
            case "NotReady" -> ago(32);
            case "Held" -> ago(48);
            case "Unreachable" -> ago(190);
            default -> Since.atLeast(ago(1500).time());
        };
    }

    private static ObjectKey till(int index) {
        return new ObjectKey(Kind.parse("Deployment.apps"), "shop", "till-" + index);
    }

    @Override
    public FleetSnapshot snapshot() {
        return new FleetSnapshot(
                edges.stream().map(this::row).toList(),
                policies.stream().map(this::column).toList());
    }

    private static int numberOf(String edge) {
        return Integer.parseInt(edge.substring(edge.lastIndexOf('-') + 1));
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
        Map<String, Since> since = new HashMap<>(Map.of(edge.equals(AWAY) ? "Unreachable" : "Connected", ago(190)));
        notes.forEach(note -> since.putIfAbsent(note.word(), ago(300)));
        leftovers(edge).forEach(any -> since.put("Leftover", ago(300)));
        return new FleetSnapshot.Row(
                edge, labels, "v1.34.3", notes, leftovers(edge).size(), since);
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
                .map(first -> first.problem().reason().text())
                .orElse("Unreachable");
        Map<String, Since> times = new HashMap<>();
        cells.forEach((edge, cell) -> cell.keySet().stream()
                .filter(state -> !state.equals("Ready"))
                .forEach(state -> times.put(edge, sinceOf(state))));
        boolean isReady = reason.equals("Unreachable"); // They tolerate that.
        return new FleetSnapshot.Column(
                keyOf(policy),
                policy,
                false,
                List.of(new FleetSnapshot.Condition(
                        "Ready", isReady, isReady ? "Ready" : reason, "made up", ago(32).time())),
                Optional.of(usualRollout(cells.size()))
                        .filter(usual -> edges.size() > UPDATED)
                        .or(() -> rollout)
                        .filter(any -> policy.equals("checkout")),
                cells,
                new FleetSnapshot.Times(times, Optional.of(ago(32)), Optional.empty()));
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
                ? findings(
                        edge,
                        2,
                        ProblemReason.HELD,
                        "it would be updated, but the rollout of Propagation checkout waits for wave 2")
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

    @Override
    public ProblemContext contextOf(ProblemEntry entry) {
        ObjectKey object = till(numberOf(entry.object()));
        return new ProblemContext(
                Optional.of(sinceOf(entry.problem().reason().text())),
                SuggestedCommands.forCopy(
                        new CopyKey(entry.edge(), object), object, entry.problem(), TransportType.GATEWAY));
    }

    @Override
    public ListPage<ListedCopy> copiesOn(String edge, Optional<ObjectKey> policy, int offset) {
        return ListPage.of(
                IntStream.rangeClosed(1, COPIES)
                        .mapToObj(index -> copy(edge, index))
                        .toList(),
                offset);
    }

    @Override
    public Map<ObjectKey, Since> readySince(String edge) {
        return policies.stream().collect(Collectors.toMap(FakeFleet::keyOf, any -> sinceOf("Ready")));
    }

    @Override
    public ListPage<ListedCopy> copiesOf(ObjectKey object, String image, int offset) {
        Stream<ListedCopy> copies = edges.stream().map(edge -> copy(edge, numberOf(object.name())));
        return ListPage.of(
                copies.filter(copy -> image.isEmpty() || copy.images().has(image))
                        .toList(),
                offset);
    }

    /** Every list shows the copies of {@code checkout}. */
    private ListedCopy copy(String edge, int index) {
        List<ProblemEntry> problems = findings(keyOf("checkout"), edge);
        String state = index > problems.size()
                ? "Ready"
                : problems.get(0).problem().reason().text();
        boolean isUpdated = numberOf(edge) <= UPDATED;
        ListedCopy.Images images = new ListedCopy.Images(List.of(isUpdated ? NEW_IMAGE : OLD_IMAGE), List.of());
        return new ListedCopy(
                new CopyKey(edge, till(index)),
                till(index),
                state,
                Optional.of(sinceOf(state)),
                images,
                isUpdated ? 14 : 13,
                0);
    }

    @Override
    public ListPage<FoundObject> search(String text, int offset) {
        List<FoundObject.ImageUse> images = Stream.of(
                        new FoundObject.ImageUse(OLD_IMAGE, edges.size() - UPDATED, 0),
                        new FoundObject.ImageUse(NEW_IMAGE, UPDATED, 0))
                .filter(use -> use.image().contains(text))
                .toList();
        Map<String, Integer> states = Map.of("NotReady", 1, "Held", edges.size() - UPDATED, "Ready", UPDATED - 1);
        return ListPage.of(
                IntStream.rangeClosed(1, images.isEmpty() ? 0 : 2)
                        .mapToObj(index -> new FoundObject(till(index), states, images, images.size()))
                        .toList(),
                offset);
    }

    @Override
    public ListPage<TimelineEvent> timeline(Optional<ObjectKey> policy, String edge, int offset) {
        return timeline.read(
                new TimelineEvent.Scope(policy.stream().toList(), edge, Set.of(keyOf("checkout"))), List.of(), offset);
    }

    private List<ProblemEntry> leftovers(String edge) {
        return findings(edge, edge.equals(DRAINING) ? 1 : 0, ProblemReason.HELD, "a finalizer keeps it");
    }

    private static List<ProblemEntry> findings(String edge, int count, ProblemReason reason, String message) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(index -> new ProblemEntry(edge, till(index).toString(), new Problem(reason, message)))
                .toList();
    }
}
