package dev.drover.forecast;

import dev.drover.model.Document;
import dev.drover.model.DroverException;
import dev.drover.model.Text;

/**
 * An object as a user's file has it, with its apiVersion, kind and name.
 *
 * @param where the file and the line, for messages
 */
public record Manifest(String where, Document object) {
    DroverException fault(String cause) {
        return new DroverException(Text.oneLine(where + ": " + cause));
    }
}
