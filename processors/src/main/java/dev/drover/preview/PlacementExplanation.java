package dev.drover.preview;

import java.util.List;

/**
 * Where one object goes, and why. The names of the fields are those of {@code explain -o json}.
 *
 * @param excluded why no policy can select it; empty if one can
 * @param ruledOut the policies that do not select it
 */
public record PlacementExplanation(String object, String excluded, List<Veto> ruledOut, List<Destination> clusters) {
    public record Veto(String policy, String field, String message) {}

    /**
     * One edge.
     *
     * @param policies those that send the object there
     * @param why by which policies it goes there, or else what keeps it away
     * @param ruledOut the policies that select it, and pass over this edge
     * @param state that of its copy, or Absent
     */
    public record Destination(
            String cluster,
            boolean wanted,
            List<String> policies,
            String why,
            List<Veto> ruledOut,
            String state,
            String message) {}

    public PlacementExplanation on(String edge) {
        return new PlacementExplanation(
                object,
                excluded,
                ruledOut,
                clusters.stream().filter(each -> each.cluster().equals(edge)).toList());
    }
}
