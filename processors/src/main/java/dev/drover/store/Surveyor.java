package dev.drover.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.CopyKey;
import dev.drover.model.Edge;
import dev.drover.model.Finding;
import dev.drover.model.Health;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Lookout;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Problem;
import dev.drover.model.ProblemSample;
import dev.drover.model.Reason;
import dev.drover.model.Survey;
import dev.drover.status.EdgeNotes;
import dev.drover.status.EdgeStatus;
import dev.drover.status.Findings;
import dev.drover.status.PolicyCells;
import dev.drover.status.Published;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers the fleet page from the store. It does nothing until it is asked, and holds no lock while it counts. */
public final class Surveyor implements Lookout {
    private final Store store;
    private final Reports reports;
    private final Tallies tallies;
    private final Formers formers;
    private final Map<ObjectKey, Cells> cells = new HashMap<>();

    public Surveyor(Store store) {
        this.store = store;
        this.reports = new Reports(store);
        this.tallies = new Tallies(store);
        this.formers = new Formers(store);
    }

    @Override
    public Survey survey() {
        Map<ObjectKey, Policy> policies = store.hub().policies();
        cells.keySet().retainAll(policies.keySet());
        return new Survey(
                store.hub().edges().stream()
                        .sorted(Comparator.comparing(Edge::name))
                        .map(this::row)
                        .toList(),
                policies.values().stream().map(this::column).toList());
    }

    private Survey.Row row(Edge edge) {
        EdgeStatus facts = reports.of(edge);
        JsonNode status = edge.isDraining() ? statusOf(ObjectKey.ofEdge(edge.name())) : Json.object();
        return new Survey.Row(
                edge.name(), edge.labels(), facts.versions().kubernetes(), EdgeNotes.of(facts, status), (int)
                        leftovers(edge.name()).count());
    }

    /** An edge that does not answer also keeps every unwanted copy that it was last seen with. */
    private Stream<Finding> leftovers(String edge) {
        Health health = store.edges().get(edge).health();
        Stream<CopyKey> unreached = health.is(Health.State.DOWN) || health.is(Health.State.SILENT)
                ? store.copies()
                        .on(
                                edge,
                                (key, copy) -> copy.seen() != null
                                        && (!copy.isWanted() || isUnneededNamespace(edge, key, copy))
                                        && copy.progress().problem() == null)
                : Stream.empty();
        Problem problem = new Problem(Reason.UNREACHABLE, "it stays until the edge answers: " + health.message());
        return Stream.concat(reports.leftovers(edge).stream(), unreached.map(copy -> new Finding(copy, problem)));
    }

    /** A Namespace that was wanted only for its contents gets no new verdict until those have gone. */
    private boolean isUnneededNamespace(String edge, ObjectKey key, Copy copy) {
        Copy.Rendering last = copy.rendering();
        return key.is(Kind.NAMESPACE)
                && last != null
                && last.put().origin().policies().isEmpty()
                && store.copies()
                        .on(edge, (object, inside) -> object.namespace().equals(key.name()) && inside.isWanted())
                        .findAny()
                        .isEmpty();
    }

    private Survey.Column column(Policy policy) {
        JsonNode status = statusOf(policy.key());
        Map<String, Map<String, Integer>> counts = cellsOf(policy).count();
        PolicyCells seen = new PolicyCells(
                counts,
                tallies.excused(policy, store.demand().choice(policy)),
                counts.keySet().stream()
                        .filter(edge ->
                                store.hub().edge(edge).filter(Edge::isSuspended).isPresent())
                        .collect(Collectors.toSet()),
                policy.rollout().isPresent() && hasPendingWithdrawals(policy));
        return new Survey.Column(
                policy.key(),
                store.hub().dialects().nameOf(policy.key()),
                policy.terms().isSuspended(),
                seen.conditions(store.hub().dialects().translate(policy.key().kind(), status)),
                seen.rollout(status),
                counts);
    }

    private boolean hasPendingWithdrawals(Policy policy) {
        return store.copies().unwanted().stream()
                .filter(key -> store.edges().get(key.edge()).isOpen())
                .anyMatch(key -> store.copies()
                        .get(key)
                        .filter(copy -> formers.wanted(policy, key, copy))
                        .isPresent());
    }

    private Cells cellsOf(Policy policy) {
        return cells.compute(
                policy.key(), (same, last) -> last != null && last.isOf(policy) ? last : new Cells(store, policy));
    }

    /** Empty while it speaks of an earlier spec. */
    private JsonNode statusOf(ObjectKey key) {
        HubObject object = store.hub().get(key).orElse(null);
        JsonNode status = object == null ? Json.object() : object.status().tree();
        return object != null && status.path("observedGeneration").asLong() == object.generation()
                ? status
                : Json.object();
    }

    @Override
    public ProblemSample problems(ObjectKey key, String edge) {
        Policy policy = store.hub().policies().get(key);
        return policy == null ? ProblemSample.NONE : ProblemSample.of(problems(policy, edge));
    }

    private Stream<Finding> problems(Policy policy, String edge) {
        return withWorstPods(cellsOf(policy).problems(edge), policy);
    }

    /** Pods are read only for the problems that a status lists, where their words follow the edge's. */
    private Stream<Finding> withWorstPods(Stream<Finding> findings, Policy policy) {
        JsonNode status = statusOf(policy.key());
        return findings.map(finding -> {
            Problem problem = finding.problem();
            String listed = problem.reason() == Reason.NOT_READY ? Findings.messageIn(status, finding) : "";
            return listed.length() > problem.message().length() && listed.startsWith(problem.message())
                    ? new Finding(finding.edge(), finding.object(), new Problem(problem.reason(), listed))
                    : finding;
        });
    }

    /** Only the status has some problems, such as a cycle of policies, or a status that the hub refuses. */
    @Override
    public ProblemSample problemsOfPolicy(ObjectKey key) {
        Policy policy = store.hub().policies().get(key);
        if (policy == null) { // The key comes from a request, and no other object's status is the page's business.
            return ProblemSample.NONE;
        }
        Cells own = cellsOf(policy);
        List<Finding> onlyListed = new ArrayList<>(Published.problems(statusOf(key)));
        ProblemSample counted = ProblemSample.of(withWorstPods(
                        Stream.concat(
                                own.edges().stream().flatMap(own::problems),
                                tallies.leftovers(policy, store.demand().choice(policy))),
                        policy)
                .peek(finding -> onlyListed.removeIf(listed ->
                        listed.edge().equals(finding.edge()) && listed.object().equals(finding.object()))));
        return new ProblemSample(
                Stream.concat(counted.first().stream(), onlyListed.stream())
                        .sorted()
                        .toList(),
                counted.total() + onlyListed.size());
    }

    @Override
    public ProblemSample problemsOnEdge(String edge) {
        Stream<Finding> ofPolicies = store.hub().policies().values().stream().flatMap(policy -> problems(policy, edge));
        return ProblemSample.of(Stream.concat(ofPolicies, leftovers(edge)).distinct());
    }
}
