module example {
    requires org.dwarfline;
}
