package dev.drover.preview;

import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;

/**
 * An object as a user's file has it, with its apiVersion, kind and name.
 *
 * @param where the file and the line, for messages
 */
public record InputManifest(String where, CanonicalJson object) {
    DroverException fault(String cause) {
        return new DroverException(MessageText.oneLine(where + ": " + cause));
    }
}
