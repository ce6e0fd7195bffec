package dev.drover.preview;

import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.function.Predicate;

/**
 * The result of a preview: the plan for every copy, and how far that can be trusted.
 *
 * @param copies sorted by edge, then by object
 * @param unknowns what could not be read or evaluated, so that the copies may be incomplete
 * @param caveats where a manifest's effect is not known exactly
 * @param refusals why Helm would fail to apply the manifests; the copies are planned as if it did not
 */
public record PlanResult(List<CopyPlan> copies, List<Unknown> unknowns, List<String> caveats, List<String> refusals) {
    /**
     * One reason why the plan may be incomplete.
     *
     * @param edge empty if the cause lies on the hub, and so concerns every edge
     * @param isReadFailure false for a mistake in a policy
     */
    public record Unknown(String edge, String cause, boolean isReadFailure) {
        public Unknown(String edge, String cause) {
            this(edge, cause, true);
        }
    }

    public PlanResult onEdge(String edge) {
        Predicate<Unknown> concernsEdge =
                each -> each.edge().isEmpty() || each.edge().equals(edge);
        return new PlanResult(
                copies.stream().filter(each -> each.copy().edge().equals(edge)).toList(),
                unknowns.stream().filter(concernsEdge).toList(),
                caveats,
                refusals);
    }

    /** The copies of one hub object. */
    public List<CopyPlan> copiesOf(ObjectKey source) {
        return copies.stream().filter(each -> each.source().equals(source)).toList();
    }
}
