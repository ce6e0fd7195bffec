package dev.drover.preview;

import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;

/** An object given to {@code drover plan}, with an apiVersion, kind and name. {@code where} is its file and line. */
public record InputManifest(String where, CanonicalJson object) {
    DroverException error(String cause) {
        return new DroverException(MessageText.oneLine(where + ": " + cause));
    }
}
