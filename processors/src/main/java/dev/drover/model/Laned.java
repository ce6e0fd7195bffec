package dev.drover.model;

/** A queue's key that says with which others it shares its turns and its limit. */
public interface Laned {
    String lane();
}
