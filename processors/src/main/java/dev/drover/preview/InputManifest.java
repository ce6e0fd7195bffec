package dev.drover.preview;

import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;

/**
 * One object from a file that the user gave to {@code drover plan}. It has an apiVersion, a kind and a name.
 *
 * @param where the file and the line, for messages
 */
public record InputManifest(String where, CanonicalJson object) {
    DroverException error(String cause) {
        return new DroverException(MessageText.oneLine(where + ": " + cause));
    }
}
