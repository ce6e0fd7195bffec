package dev.drover.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Edge;
import dev.drover.model.Finding;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Lookout;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Problem;
import dev.drover.model.Survey;
import dev.drover.status.EdgeNotes;
import dev.drover.status.EdgeStatus;
import dev.drover.status.Findings;
import dev.drover.status.Published;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Answers the fleet page from the store. It does nothing until it is asked, and holds no lock while it counts. */
public final class Surveyor implements Lookout {
    private final Store store;
    private final Reports reports;
    private final Map<ObjectKey, Cells> cells = new HashMap<>();

    public Surveyor(Store store) {
        this.store = store;
        this.reports = new Reports(store);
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
                edge.name(),
                edge.labels(),
                facts.versions().kubernetes(),
                EdgeNotes.of(facts, status),
                reports.leftovers(edge.name()).size());
    }

    private Survey.Column column(Policy policy) {
        JsonNode status = statusOf(policy.key());
        return new Survey.Column(
                policy.key(),
                store.hub().dialects().nameOf(policy.key()),
                policy.terms().isSuspended(),
                Published.conditions(
                        store.hub().dialects().translate(policy.key().kind(), status)),
                Published.rollout(status),
                cellsOf(policy).count());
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
    public List<Finding> problems(ObjectKey key, String edge) {
        Policy policy = store.hub().policies().get(key);
        if (policy == null) {
            return List.of();
        }
        JsonNode status = statusOf(key);
        return cellsOf(policy)
                .problems(edge)
                .map(finding -> withWorstPod(finding, status))
                .sorted()
                .toList();
    }

    /** Pods are read only for the problems that a status lists, where their words follow the edge's. */
    private static Finding withWorstPod(Finding finding, JsonNode status) {
        Problem problem = finding.problem();
        String listed = Findings.messageIn(status, finding);
        return listed.startsWith(problem.message())
                ? new Finding(finding.edge(), finding.object(), new Problem(problem.reason(), listed))
                : finding;
    }

    @Override
    public List<Finding> listed(ObjectKey policy) {
        // The key comes from a request, and no other object's status is the page's business.
        return store.hub().policies().containsKey(policy) ? Published.problems(statusOf(policy)) : List.of();
    }

    @Override
    public List<Finding> leftovers(String edge) {
        return reports.leftovers(edge).stream().sorted().toList();
    }
}
