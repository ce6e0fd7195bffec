package dev.drover.preview;

import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;

/**
 * An object given to {@code drover plan}, with an apiVersion, kind and name.
 *
 * @param where its file and line
 * @param chartFile the path in the {@code # Source:} comment that Helm prints above it; empty if there is none
 */
public record InputManifest(String where, CanonicalJson object, String chartFile) {
    DroverException error(String cause) {
        return new DroverException(MessageText.oneLine(where + ": " + cause));
    }
}
