/* Calls other modules through the PLT. Taking the address of "third" moves its stub to .plt.got. */
int first(int), second(int), third(int);
int (*volatile taken)(int);

int calls(int x)
{
    taken = third;
    return first(x) + second(x) + third(x);
}
