package dev.drover.preview.explain;

import java.util.List;

/**
 * The answer of {@code drover explain}: which edges get one hub object, and why. The names of the components are those
 * that {@code -o json} prints.
 *
 * @param excluded why no policy can select the object; empty if some policy can
 * @param ruledOut the policies that do not select the object
 */
public record PlacementExplanation(
        String object, String excluded, List<RuledOut> ruledOut, List<EdgePlacement> clusters) {
    /** The field of a policy that rules out the object or the edge, and why. */
    public record RuledOut(String policy, String field, String message) {}

    /**
     * The answer for one edge.
     *
     * @param policies the policies that send the object there
     * @param why by which policies the object goes there, or else what keeps it away
     * @param ruledOut the policies that select the object, and pass over this edge
     * @param state the state of the copy, or Absent
     */
    public record EdgePlacement(
            String cluster,
            boolean wanted,
            List<String> policies,
            String why,
            List<RuledOut> ruledOut,
            String state,
            String message) {}

    public PlacementExplanation onEdge(String edge) {
        List<EdgePlacement> only =
                clusters.stream().filter(each -> each.cluster().equals(edge)).toList();
        return new PlacementExplanation(object, excluded, ruledOut, only);
    }
}
