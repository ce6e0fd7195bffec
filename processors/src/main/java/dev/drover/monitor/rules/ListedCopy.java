package dev.drover.monitor.rules;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.Optional;

/**
 * One copy, as the fleet page lists it.
 *
 * @param source the copy's hub object
 * @param state the state's word in the grid, or Unwanted
 * @param revision the revision of its policy's rollout that the edge is on; 0 if there is none
 * @param generation the generation of the hub object, if the edge holds that one and the kind has any; otherwise 0
 */
public record ListedCopy(
        CopyKey copy,
        ObjectKey source,
        String state,
        Optional<Since> since,
        Images images,
        int revision,
        long generation) {

    /**
     * The container images of a copy.
     *
     * @param applied those in the copy that the edge holds; none if Drover has not had that render since its start
     * @param awaited any others in the copy that the edge is to get
     */
    public record Images(List<String> applied, List<String> awaited) {
        public static final Images NONE = new Images(List.of(), List.of());

        public boolean has(String image) {
            return applied.contains(image) || awaited.contains(image);
        }
    }
}
