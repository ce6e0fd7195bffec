package dev.drover.monitor.rules;

import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.Map;

/**
 * A hub object that a search has found by its name or by an image.
 *
 * @param states how many of its copies are in each state
 * @param images the most widely used of its images; if it was found by an image, only of those that match
 * @param imageCount how many such images there are
 */
public record FoundObject(ObjectKey object, Map<String, Integer> states, List<ImageUse> images, int imageCount) {
    /** On how many edges an image is applied, and how many more are to get it. */
    public record ImageUse(String image, int applied, int awaited) {
        public ImageUse plus(ImageUse other) {
            return new ImageUse(image, applied + other.applied, awaited + other.awaited);
        }
    }
}
