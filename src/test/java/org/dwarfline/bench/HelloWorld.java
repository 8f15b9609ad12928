package org.dwarfline.bench;

/** The least that any Java command costs. */
public final class HelloWorld {
    private HelloWorld() {}

    public static void main(String[] args) {
        System.out.println("Hello, world");
    }
}
